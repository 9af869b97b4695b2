#pragma once

#include <deque>

#include "app/render/gl.hpp"
#include "app/ui/controls.hpp"

namespace wakelab {

/// Scenes as pictures to choose from.
class Gallery {
 public:
  /// `list` gives their names or paths, and `footnote` is for beside the button that closes it.
  Gallery(const char* title, std::vector<std::string> (*list)(), std::string footnote)
      : title_(title), list_(list), footnote_(std::move(footnote)) {}

  /// Returns the name or path of one that has been chosen.
  std::optional<std::string> draw(Controls& controls);

  bool is_open = false;

 private:
  struct Card {
    std::string name;
    std::string title;
    std::string text;
    std::string topic;
    gl::Texture picture;
  };

  void fill();
  static bool draw(Controls& controls, const Card& card, float width);

  const char* title_;
  std::vector<std::string> (*list_)();
  std::string footnote_;
  std::deque<Card> cards_;
  std::vector<std::string> topics_;  // in the order of their first cards
  bool is_filled_ = false;
};

}  // namespace wakelab
