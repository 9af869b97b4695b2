// The properties of an SVG file's elements, from their attributes and from CSS.
#pragma once

#include <map>
#include <pugixml.hpp>
#include <string>

namespace wakelab::svg {

using Style = std::map<std::string, std::string>;

/// Without its namespace.
std::string_view tag_of(const pugi::xml_node& node);

/// In the page's own units, of which an inch has 96. A percentage is of `whole`.
double length_of(std::string_view text, double whole, double usual = 0);

/// That of the weakest of red, green and blue, from 0 to 1; negative for a paint that does not
/// show.
double paleness_of(const std::string& paint, const std::string& current_colour);

/// With the entities that the file declares put in, as Illustrator keeps its styles in them.
std::string with_entities(std::string_view text);

class StyleSheet {
 public:
  explicit StyleSheet(const pugi::xml_node& root);
  /// What an element sets itself, and does not inherit.
  [[nodiscard]] Style own_style(const pugi::xml_node& node) const;

 private:
  void add_sheet(const std::string& css);

  std::map<std::string, std::string> rules_;
};

}  // namespace wakelab::svg
