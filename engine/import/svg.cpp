// From an SVG file's elements and styles to what is painted.
#include "engine/import/svg.hpp"

#include <fmt/format.h>

#include <cmath>

#include <map>

#include <pugixml.hpp>

#include "engine/base/error.hpp"
#include "engine/base/names.hpp"
#include "engine/import/svg_path.hpp"
#include "engine/import/svg_style.hpp"

namespace wakelab::svg {
namespace {

constexpr int deepest_group = 64;
constexpr size_t most_points = 4'000'000;

glm::dmat3 scaled_and_moved(const Vec2& scale, const Vec2& shift) {
  return {scale.x, 0, 0, 0, scale.y, 0, shift.x, shift.y, 1};
}

Outline outline_of(const Rect& box, const glm::dmat3& to_page) {
  Path corners{box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
  for (Vec2& corner : corners) corner = to_page * Vec3(corner, 1);
  return std::make_shared<std::vector<Path>>(1, corners);
}

/// A pale page under all the rest, as plots have, is paper and not a body.
void whiten_paper(std::vector<Paint>& paints) {
  const auto is_ink = [](const Paint& paint) { return !paint.is_white(); };
  const auto first = std::ranges::find_if(paints, is_ink);
  if (first == paints.end() || first->paleness < 0.88 || first->loops->size() != 1) return;
  const Rect page = bounds_of(*first->loops);
  const auto covers_less = [&](const Paint& paint) {
    const Vec2 size = (bounds_of(*paint.loops) & page).size();
    return is_ink(paint) && size.x > 0 && size.y > 0 &&
           size.x * size.y < 0.98 * page.size().x * page.size().y;
  };
  const auto is_frame = [&](const Paint& paint) {
    return is_ink(paint) && (bounds_of(*paint.loops) & page) == page;
  };
  if (std::abs(signed_area(first->loops->front())) > 0.999 * page.size().x * page.size().y &&
      std::any_of(first + 1, paints.end(), covers_less) &&
      std::none_of(first + 1, paints.end(), is_frame))
    first->paleness = 1;
}

class Painter {
 public:
  explicit Painter(const pugi::xml_node& root) : sheet_(root) {
    for (const pugi::xpath_node& found : root.select_nodes("//*[@id]"))
      by_id_[found.node().attribute("id").value()] = found.node();
    State state;
    if (const std::vector<double> box = numbers_of(root.attribute("viewBox").value());
        box.size() == 4) {
      page_ = {box[2], box[3]};
      const Vec2 size(length_of(root.attribute("width").value(), 0),
                      length_of(root.attribute("height").value(), 0));
      if (std::string_view(root.attribute("preserveAspectRatio").value()) == "none" &&
          size.x * size.y * page_.x * page_.y > 0)
        state.to_page = scaled_and_moved(size / page_, Vec2(0));
      state.clips = {outline_of({{box[0], box[1]}, Vec2(box[0], box[1]) + page_}, state.to_page)};
    }
    visit(root, state, paints);
    whiten_paper(paints);
  }

  std::vector<Paint> paints;

 private:
  struct State {
    glm::dmat3 to_page{1};
    Style style{{"fill", "black"}, {"stroke", "none"}};
    std::vector<Outline> clips;
    int depth = 0;
  };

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
    std::array<std::string, 2> parts{"fill", "stroke"};
    if (const std::string& order = state.style["paint-order"];
        order.find("stroke") < order.find("fill"))
      std::swap(parts[0], parts[1]);
    for (const std::string& part : parts) {
      const double paleness = paleness_of(state.style[part], state.style["color"]);
      if (paths.empty() || paleness < 0 || length_of(state.style[part + "-opacity"], 1, 1) == 0)
        continue;
      auto loops = part == "fill" ? paths : stroked(paths, state);
      for (Path& loop : loops) {
        count(loop.size() / 8);
        for (Vec2& point : loop) point = state.to_page * Vec3(point, 1);
        if (!std::ranges::all_of(loop,
                                 [](const Vec2& point) { return glm::length(point) < 1e100; }))
          throw InputError("a transform in it is damaged.");
      }
      onto.push_back({std::make_shared<std::vector<Path>>(std::move(loops)),
                      part == "fill" && state.style["fill-rule"] == "evenodd", paleness,
                      state.clips});
    }
  }

  std::vector<Path> stroked(const std::vector<Path>& paths, State& state) const {
    double width = length_of(state.style["stroke-width"], page_.x, 1);
    if (state.style["vector-effect"] == "non-scaling-stroke")
      width /= std::sqrt(std::abs(glm::determinant(state.to_page)));
    const double hairline = 2e-3 * bounds_of(paths).longest_side();  // which is still a wall
    const std::string& cap = state.style["stroke-linecap"];
    return stroke_of(dashed(paths, numbers_of(state.style["stroke-dasharray"])),
                     std::max(width, hairline), !cap.empty() && cap != "butt");
  }

  /// What a clip path or a mask lets through of `node`.
  [[nodiscard]] Outline clip_of(const pugi::xml_node& clip, const pugi::xml_node& node,
                                const State& around) {
    State state{.to_page = around.to_page * transform_of(clip.attribute("transform").value()),
                .clips = {},
                .depth = around.depth};
    const bool is_mask = tag_of(clip) == "mask";
    if (std::string_view(clip.attribute(is_mask ? "maskContentUnits" : "clipPathUnits").value()) ==
        "objectBoundingBox") {
      const Rect box = bounds_of(paths_of(path_data(node)));
      if (box.empty())
        throw InputError(
            "it clips a group by that group's own size, which is not read. Export it as PNG.");
      state.to_page *= scaled_and_moved(box.size(), box.low);
    }
    std::vector<Paint> parts;
    for (const pugi::xml_node& child : clip.children()) visit(child, state, parts, !is_mask);
    auto loops = std::make_shared<std::vector<Path>>();
    for (const Paint& part : parts) {
      if (is_mask && part.paleness < 0.5 && sheet_.own_style(clip)["mask-type"] != "alpha")
        throw InputError("it has a mask with dark parts, which is not read. Export it as PNG.");
      loops->insert(loops->end(), part.loops->begin(), part.loops->end());
    }
    return loops;
  }

  /// Fits the view box of a symbol or an inner drawing, centred, to the size that `sized` gives.
  void enter_viewport(const pugi::xml_node& node, const pugi::xml_node& sized, State& state) const {
    const auto side = [&](const char* name, double whole) {
      return length_of(sized.attribute(name).as_string(node.attribute(name).value()), whole, whole);
    };
    const Vec2 size(side("width", page_.x), side("height", page_.y));
    const std::vector<double> box = numbers_of(node.attribute("viewBox").value());
    if (box.size() != 4 || !(box[2] > 0 && box[3] > 0)) return;
    if (sheet_.own_style(node)["overflow"] != "visible")
      state.clips.push_back(outline_of({Vec2(0), size}, state.to_page));
    const Vec2 own(box[2], box[3]);
    const std::string_view fit = node.attribute("preserveAspectRatio").value();
    const auto [least, most] = std::minmax({size.x / own.x, size.y / own.y});
    const Vec2 scale = fit == "none" ? size / own : Vec2(fit.ends_with("slice") ? most : least);
    const auto share = [&](const char* low, const char* high) {
      return fit.find(low) != std::string_view::npos    ? 0
             : fit.find(high) != std::string_view::npos ? 1
                                                        : 0.5;
    };
    state.to_page *= scaled_and_moved(
        scale, (size - scale * own) * Vec2(share("xMin", "xMax"), share("YMin", "YMax")) -
                   scale * Vec2(box[0], box[1]));
  }

  [[nodiscard]] glm::dmat3 own_transform(Style& own) const {
    const std::string& origin = own["transform-origin"];
    if (own.contains("transform-box") ||
        (!origin.empty() && origin != "center" && numbers_of(origin).empty()))
      throw InputError(
          "it turns a shape about its own box by CSS, which is not read. Save it as plain SVG.");
    const size_t space = origin.find(' ');
    const Vec2 centre = origin == "center" ? page_ / 2.0
                                           : Vec2(length_of(origin.substr(0, space), page_.x),
                                                  length_of(origin.substr(space + 1), page_.y));
    std::string list = own["transform"];
    for (const std::string_view unit : {"px", "deg"}) {
      for (size_t at = 0; (at = list.find(unit, at)) != std::string::npos;)
        list.replace(at, unit.size(), unit.size(), ' ');
    }
    return scaled_and_moved(Vec2(1), centre) * transform_of(list) *
           scaled_and_moved(Vec2(1), -centre);
  }

  void visit(const pugi::xml_node& node, State state, std::vector<Paint>& onto,
             bool is_clip = false) {
    if (++state.depth > deepest_group)
      throw InputError(fmt::format("its groups are nested more than {} deep, or one uses itself.",
                                   deepest_group));
    count(20);
    Style own = sheet_.own_style(node);
    if (own["display"] == "none" || length_of(own["opacity"], 1, 1) == 0) return;
    state.to_page *= own_transform(own);
    for (const auto& [property, kind] : {std::pair("clip-path", "clipPath"), {"mask", "mask"}}) {
      if (const pugi::xml_node clip = target_of(own[property]); tag_of(clip) == kind)
        state.clips.push_back(clip_of(clip, node, state));
    }
    for (const auto& [name, value] : is_clip ? Style{} : own) state.style[name] = value;
    const std::string_view tag = tag_of(node);
    const bool is_inner = tag == "svg" && state.depth > 1;
    if (tag == "use" || is_inner)
      state.to_page *= scaled_and_moved(Vec2(1), {length_of(node.attribute("x").value(), page_.x),
                                                  length_of(node.attribute("y").value(), page_.y)});
    const pugi::xml_node used =
        tag == "use"
            ? target_of(node.attribute("href").as_string(node.attribute("xlink:href").value()))
            : pugi::xml_node();
    if (used && tag_of(used) != "symbol") return visit(used, state, onto, is_clip);
    if (used || is_inner) enter_viewport(used ? used : node, node, state);
    if (used || tag == "svg" || tag == "g" || tag == "a" || tag == "switch") {
      for (const pugi::xml_node& child : (used ? used : node).children())
        visit(child, state, onto, is_clip);
    } else if (state.style["visibility"] != "hidden") {
      paint(node, state, onto);
    }
  }

  std::map<std::string, pugi::xml_node> by_id_;
  StyleSheet sheet_;
  Vec2 page_{100};
  size_t points_ = 0;
};

}  // namespace

std::vector<Paint> paints_of(std::string_view text) {
  const std::string whole = with_entities(text);
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(whole.data(), whole.size());
      !result)
    throw InputError(fmt::format("it is damaged or cut short at byte {} ({}).", result.offset,
                                 lower_case(result.description())));
  if (tag_of(document.document_element()) != "svg")
    throw InputError("this is XML, but not an SVG drawing.");
  return Painter(document.document_element()).paints;
}

}  // namespace wakelab::svg
