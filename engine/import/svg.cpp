// From an SVG file's elements and styles to what is painted.
#include "engine/import/svg.hpp"

#include <fmt/format.h>

#include <cmath>

#include <map>
#include <numbers>
#include <pugixml.hpp>
#include <sstream>

#include "engine/base/error.hpp"
#include "engine/base/names.hpp"
#include "engine/import/svg_path.hpp"

namespace wakelab::svg {
namespace {

constexpr int deepest_group = 64;
constexpr size_t most_points = 4'000'000;

using Style = std::map<std::string, std::string>;

std::string_view tag_of(const pugi::xml_node& node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

/// In the page's own units, of which an inch has 96.
double length_of(std::string_view text, double whole, double usual = 0) {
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

void add_declarations(std::string_view css, Style& style) {
  std::istringstream stream{std::string(css)};
  for (std::string name, value;
       std::getline(stream, name, ':') && std::getline(stream, value, ';');)
    style[std::string(trimmed(name))] = trimmed(std::string_view(value).substr(0, value.find('!')));
}

bool is_white(const std::string& paint) {
  const std::string colour = lower_case(paint);
  if (!colour.starts_with("rgb"))
    return colour == "white" || colour == "#fff" || colour == "#ffffff";
  std::string parts = colour.substr(colour.find('(') + 1);
  const double full = std::erase(parts, '%') > 0 ? 100 : 255;
  const std::vector<double> levels = numbers_of(parts);
  return levels.size() >= 3 && std::min({levels[0], levels[1], levels[2]}) >= 0.99 * full;
}

/// As loops that all wind one way: a strip for each piece, and a disc at each joint.
std::vector<Path> stroke_of(const std::vector<Path>& paths, double width, bool has_round_ends) {
  std::vector<Path> loops;
  for (const Path& path : paths) {
    for (size_t n = 0; n < path.size(); ++n) {
      const Vec2 way = n > 0 ? path[n] - path[n - 1] : Vec2(0);
      if (way != Vec2(0)) {
        const Vec2 aside = glm::normalize(Vec2(-way.y, way.x)) * width / 2.0;
        loops.push_back(
            {path[n - 1] - aside, path[n] - aside, path[n] + aside, path[n - 1] + aside});
      }
      if (!has_round_ends && (n == 0 || n + 1 == path.size()) && path.front() != path.back())
        continue;
      Path& disc = loops.emplace_back();
      for (int k = 0; k < 24; ++k)
        disc.push_back(path[n] + width / 2 *
                                     Vec2(std::cos(k * std::numbers::pi / 12),
                                          std::sin(k * std::numbers::pi / 12)));
    }
  }
  return loops;
}

class Painter {
 public:
  explicit Painter(const pugi::xml_node& root) {
    for (const pugi::xpath_node& found : root.select_nodes("//*[@id]"))
      by_id_[found.node().attribute("id").value()] = found.node();
    for (const pugi::xpath_node& found : root.select_nodes("//*[local-name() = 'style']"))
      add_sheet(found.node().text().get());
    State state;
    if (const std::vector<double> box = numbers_of(root.attribute("viewBox").value());
        box.size() == 4) {
      page_ = {box[2], box[3]};
      const Vec2 low(box[0], box[1]);
      state.clips = {std::make_shared<std::vector<Path>>(
          1, Path{low, low + Vec2(page_.x, 0), low + page_, low + Vec2(0, page_.y)})};
    }
    visit(root, state, paints);
  }

  std::vector<Paint> paints;

 private:
  struct State {
    glm::dmat3 to_page{1};
    Style style{{"fill", "black"}, {"stroke", "none"}};
    std::vector<Outline> clips;
    int depth = 0;
  };

  /// Only rules for one tag, class or id, which are what drawing programs write.
  void add_sheet(const std::string& css) {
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

  [[nodiscard]] Style own_style(const pugi::xml_node& node) const {
    Style style;
    for (const char* name :
         {"fill", "fill-rule", "fill-opacity", "stroke", "stroke-width", "stroke-opacity",
          "stroke-linecap", "opacity", "display", "visibility", "clip-path"}) {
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

  /// Of "#id" or "url(#id)".
  [[nodiscard]] pugi::xml_node target_of(std::string_view link) const {
    link = link.substr(link.find('#') + 1);
    const auto found = by_id_.find(std::string(link.substr(0, link.find_first_of(")'\""))));
    return found == by_id_.end() ? pugi::xml_node() : found->second;
  }

  [[nodiscard]] std::string path_data(const pugi::xml_node& node) const {
    const std::string_view tag = tag_of(node);
    const auto x = [&](const char* name, double usual = 0) {
      return length_of(node.attribute(name).value(), page_.x, usual);
    };
    const auto y = [&](const char* name, double usual = 0) {
      return length_of(node.attribute(name).value(), page_.y, usual);
    };
    const std::string points = node.attribute("points").value();
    if (tag == "path") return node.attribute("d").value();
    if (tag == "line") return fmt::format("M{} {} {} {}", x("x1"), y("y1"), x("x2"), y("y2"));
    if (!numbers_of(points).empty()) return "M" + points + (tag == "polygon" ? "z" : "");
    Vec2 radii(x("rx", y("ry", x("r"))), y("ry", x("rx", x("r"))));
    Rect box{Vec2(x("cx"), y("cy")) - radii, Vec2(x("cx"), y("cy")) + radii};
    if (tag == "rect") box = {{x("x"), y("y")}, {x("x") + x("width"), y("y") + y("height")}};
    if ((tag != "rect" && tag != "circle" && tag != "ellipse") || box.size().x <= 0 ||
        box.size().y <= 0)
      return "";
    radii = glm::clamp(radii, Vec2(0), box.size() / 2.0);
    const Vec2 flat = box.size() - 2.0 * radii;
    return fmt::format(
        "M{0} {1}h{2}a{4} {5} 0 0 1 {4} {5}v{3}a{4} {5} 0 0 1 {8} {5}h{6}a{4} {5} 0 0 1 {8} "
        "{9}v{7}a{4} {5} 0 0 1 {4} {9}z",
        box.low.x + radii.x, box.low.y, flat.x, flat.y, radii.x, radii.y, -flat.x, -flat.y,
        -radii.x, -radii.y);
  }

  void count(size_t points) {
    points_ += points;
    if (points_ > most_points)
      throw InputError("the drawing is too intricate. Simplify it, or export it as PNG.");
  }

  void paint(const pugi::xml_node& node, State& state, std::vector<Paint>& onto) {
    const std::vector<Path> paths = paths_of(path_data(node));
    for (const Path& path : paths) count(path.size());
    for (const std::string part : {"fill", "stroke"}) {
      const std::string& colour = state.style[part];
      if (paths.empty() || colour == "none" || colour == "transparent" ||
          length_of(state.style[part + "-opacity"], 1, 1) == 0)
        continue;
      // A hairline is still a wall.
      const Vec2 size = bounds_of(paths).size();
      const double width = std::max(length_of(state.style["stroke-width"], page_.x, 1),
                                    2e-3 * std::max(size.x, size.y));
      auto loops = part == "fill" ? paths
                                  : stroke_of(paths, width,
                                              !state.style["stroke-linecap"].empty() &&
                                                  state.style["stroke-linecap"] != "butt");
      for (Path& loop : loops) {
        count(loop.size() / 8);
        for (Vec2& point : loop) point = state.to_page * Vec3(point, 1);
        if (!std::ranges::all_of(loop,
                                 [](const Vec2& point) { return glm::length(point) < 1e100; }))
          throw InputError("a transform in it is damaged.");
      }
      onto.push_back({std::make_shared<std::vector<Path>>(std::move(loops)),
                      part == "fill" && state.style["fill-rule"] == "evenodd", is_white(colour),
                      state.clips});
    }
  }

  [[nodiscard]] Outline clip_of(const pugi::xml_node& clip, const State& around) {
    const State state{.to_page = around.to_page * transform_of(clip.attribute("transform").value()),
                      .clips = {},
                      .depth = around.depth};
    std::vector<Paint> parts;
    for (const pugi::xml_node& child : clip.children()) visit(child, state, parts, true);
    auto loops = std::make_shared<std::vector<Path>>();
    for (const Paint& part : parts)
      loops->insert(loops->end(), part.loops->begin(), part.loops->end());
    return loops;
  }

  void visit(const pugi::xml_node& node, State state, std::vector<Paint>& onto,
             bool is_clip = false) {
    if (++state.depth > deepest_group)
      throw InputError(fmt::format("its groups are nested more than {} deep, or one uses itself.",
                                   deepest_group));
    count(20);
    Style own = own_style(node);
    if (own["display"] == "none" || length_of(own["opacity"], 1, 1) == 0) return;
    state.to_page *= transform_of(node.attribute("transform").value());
    if (const pugi::xml_node clip = target_of(own["clip-path"]); tag_of(clip) == "clipPath")
      state.clips.push_back(clip_of(clip, state));
    for (const auto& [name, value] : is_clip ? Style{} : own) state.style[name] = value;
    const std::string_view tag = tag_of(node);
    if (tag == "use" || (tag == "svg" && state.depth > 1))
      state.to_page *= glm::dmat3(1, 0, 0, 0, 1, 0, length_of(node.attribute("x").value(), page_.x),
                                  length_of(node.attribute("y").value(), page_.y), 1);
    const pugi::xml_node used =
        tag == "use"
            ? target_of(node.attribute("href").as_string(node.attribute("xlink:href").value()))
            : pugi::xml_node();
    if (used && tag_of(used) != "symbol") return visit(used, state, onto, is_clip);
    if (used || tag == "svg" || tag == "g" || tag == "a" || tag == "switch") {
      for (const pugi::xml_node& child : (used ? used : node).children())
        visit(child, state, onto, is_clip);
    } else if (state.style["visibility"] != "hidden") {
      paint(node, state, onto);
    }
  }

  std::map<std::string, pugi::xml_node> by_id_;
  std::map<std::string, std::string> rules_;
  Vec2 page_{100};
  size_t points_ = 0;
};

}  // namespace

std::vector<Paint> paints_of(std::string_view text) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result)
    throw InputError(fmt::format("it is damaged or cut short at byte {} ({}).", result.offset,
                                 lower_case(result.description())));
  if (tag_of(document.document_element()) != "svg")
    throw InputError("this is XML, but not an SVG drawing.");
  return Painter(document.document_element()).paints;
}

}  // namespace wakelab::svg
