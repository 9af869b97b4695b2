#include "engine/import/svg_style.hpp"

#include <algorithm>
#include <sstream>

#include "engine/base/error.hpp"
#include "engine/base/names.hpp"
#include "engine/import/svg_path.hpp"

namespace wakelab::svg {
namespace {

void add_declarations(std::string_view css, Style& style) {
  std::istringstream stream{std::string(css)};
  for (std::string name, value;
       std::getline(stream, name, ':') && std::getline(stream, value, ';');)
    style[std::string(trimmed(name))] = trimmed(std::string_view(value).substr(0, value.find('!')));
}

/// Of rgb() or hsl(): three numbers and perhaps an opacity.
double paleness_of_function(const std::string& colour) {
  std::vector<double> parts;
  std::string list = colour.substr(colour.find('(') + 1);
  std::ranges::replace_if(
      list, [](char c) { return c == ',' || c == '/' || c == ')'; }, ' ');
  std::istringstream words(list);
  const double full = colour.starts_with("rgb") ? 255 : 100;
  for (std::string word; parts.size() < 4 && words >> word;) {
    const double scale = parts.size() < 3 ? full : 1;
    parts.push_back(length_of(word, scale) / scale);
  }
  if (parts.size() < 3) return 0;
  if (parts.size() > 3 && parts[3] == 0) return -1;
  return colour.starts_with("rgb") ? std::min({parts[0], parts[1], parts[2]})
                                   : parts[2] - parts[1] * std::min(parts[2], 1 - parts[2]);
}

}  // namespace

std::string_view tag_of(const pugi::xml_node& node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

double length_of(std::string_view text, double whole, double usual) {
  const std::vector<double> numbers = numbers_of(text);
  for (const auto& [unit, size] : {std::pair("%", whole / 100),
                                   {"mm", 96 / 25.4},
                                   {"cm", 96 / 2.54},
                                   {"in", 96},
                                   {"pt", 96.0 / 72},
                                   {"pc", 16}}) {
    if (!numbers.empty() && trimmed(text).ends_with(unit)) return numbers[0] * size;
  }
  return numbers.empty() ? usual : numbers[0];
}

double paleness_of(const std::string& paint, const std::string& current_colour) {
  std::string colour = lower_case(paint);
  if (colour == "currentcolor") colour = lower_case(current_colour);
  if (colour.starts_with("light-dark(")) colour.erase(0, colour.find('(') + 1);
  if (colour.starts_with("rgb") || colour.starts_with("hsl"))
    return paleness_of_function(colour.substr(0, colour.find(')')));
  colour = colour.substr(0, colour.find_first_of(", )"));
  if (colour == "none" || colour == "transparent") return -1;
  if (colour == "white") return 1;
  if (colour == "whitesmoke" || colour == "snow" || colour == "ivory") return 0.95;
  if (!colour.starts_with('#') || colour.size() < 4) return 0;
  const size_t digits = colour.size() > 5 ? 2 : 1;
  const auto level = [&](size_t n) {
    return static_cast<double>(
               std::strtol(colour.substr(std::min(colour.size(), 1 + n * digits), digits).c_str(),
                           nullptr, 16)) /
           (digits == 2 ? 255 : 15);
  };
  return colour.size() > 1 + 3 * digits && level(3) == 0
             ? -1
             : std::max(0.0, std::min({level(0), level(1), level(2)}));
}

std::string with_entities(std::string_view text) {
  std::map<std::string, std::string_view, std::less<>> entities;
  for (size_t at = 0; (at = text.find("<!ENTITY", at)) != std::string_view::npos;) {
    const size_t open = text.find_first_of("\"'", at);
    const size_t close = open == std::string_view::npos ? open : text.find(text[open], open + 1);
    if (close == std::string_view::npos) break;
    std::string name;
    std::istringstream(std::string(text.substr(at + 8, open - at - 8))) >> name;
    entities[name] = text.substr(open + 1, close - open - 1);
    at = close;
  }
  std::string whole;
  for (size_t at = 0; !entities.empty() && (at = text.find('&')) != std::string_view::npos;) {
    const std::string_view name = text.substr(at + 1, text.substr(at + 1, 64).find(';'));
    const auto found = name.size() < 64 ? entities.find(name) : entities.end();
    whole.append(text.substr(0, at)).append(found == entities.end() ? "&" : found->second);
    text.remove_prefix(
        std::min(text.size(), at + 1 + (found == entities.end() ? 0 : name.size() + 1)));
    if (whole.size() > 64U << 20U)
      throw InputError("with its entities put in, it is larger than 64 MB.");
  }
  return whole.append(text);
}

StyleSheet::StyleSheet(const pugi::xml_node& root) {
  for (const pugi::xpath_node& found : root.select_nodes("//*[local-name() = 'style']"))
    add_sheet(found.node().text().get());
}

/// Only rules for one tag, class or id, which are what drawing programs write.
void StyleSheet::add_sheet(const std::string& css) {
  std::istringstream stream(css);
  for (std::string selectors, body;
       std::getline(stream, selectors, '{') && std::getline(stream, body, '}');) {
    std::istringstream list(selectors);
    for (std::string selector; std::getline(list, selector, ',');) {
      const std::string_view word = trimmed(selector);
      rules_[std::string(word.substr(word.find_last_of(" \t\n") + 1))] += body + ";";
    }
  }
}

Style StyleSheet::own_style(const pugi::xml_node& node) const {
  Style style;
  for (const char* name : {"fill",
                           "fill-rule",
                           "fill-opacity",
                           "stroke",
                           "stroke-width",
                           "stroke-opacity",
                           "stroke-linecap",
                           "opacity",
                           "display",
                           "visibility",
                           "clip-path",
                           "mask",
                           "mask-type",
                           "color",
                           "paint-order",
                           "vector-effect",
                           "stroke-dasharray",
                           "overflow",
                           "transform",
                           "transform-origin"}) {
    if (const pugi::xml_attribute given = node.attribute(name))
      style[name] = trimmed(given.value());
  }
  std::vector<std::string> selectors{"*", std::string(tag_of(node))};
  std::istringstream classes(node.attribute("class").value());
  for (std::string name; classes >> name;) selectors.push_back("." + name);
  selectors.push_back(std::string("#") + node.attribute("id").value());
  for (const std::string& selector : selectors) {
    if (const auto rule = rules_.find(selector); rule != rules_.end())
      add_declarations(rule->second, style);
  }
  add_declarations(node.attribute("style").value(), style);
  std::erase_if(style, [](const auto& entry) { return entry.second == "inherit"; });
  return style;
}

}  // namespace wakelab::svg
