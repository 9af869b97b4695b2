#include "engine/scene/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <sstream>

#include "engine/scene/check.hpp"
#include "engine/scene/figure.hpp"
#include "engine/scene/keys.hpp"
#include "engine/scene/toml.hpp"

namespace wakelab {
namespace {

using List = Value::List;
using Table = Value::Table;

std::string describe(const Value& node) {
  if (node.as<std::string>()) return fmt::format("the text \"{:.60}\"", node.text());
  if (const auto* list = node.as<List>()) return fmt::format("a list of {}", list->size());
  if (const auto* number = node.as<double>()) return fmt::format("the number {:g}", *number);
  return node.as<Table>() ? "a table" : node.as<bool>() ? "true or false" : "a date or time";
}

[[noreturn]] void refuse(const Value& node, std::string_view wanted) {
  throw InputError(fmt::format("found {}. Give {}.", describe(node), wanted));
}

const List& list_of(const Value& node, size_t fewest, size_t most, std::string_view wanted) {
  const auto* list = node.as<List>();
  if (list == nullptr || list->size() < fewest || list->size() > most) refuse(node, wanted);
  return *list;
}

/// Reads one value of each type that a key can have.
struct ValueReader {
  int dimension;

  static void read(const Value& node, double& value) {
    if (!node.as<double>())
      refuse(node, node.as<std::string>() ? "a number, without quotes or a unit" : "a number");
    value = *node.as<double>();
  }

  static void read(const Value& node, int& value) {
    double number = 0.5;
    if (node.as<double>()) read(node, number);
    if (number != std::round(number)) refuse(node, "a whole number");
    value = static_cast<int>(std::clamp(number, -2e9, 2e9));
  }

  static void read(const Value& node, bool& value) {
    if (!node.as<bool>()) refuse(node, "true or false, without quotes");
    value = *node.as<bool>();
  }

  static void read(const Value& node, std::string& value) {
    if (!node.as<std::string>()) refuse(node, "text in quotes");
    value = node.text();
  }

  static void read(const Value& node, Resolution resolution) {
    resolution.domain.fits_pace = same_ignoring_case(node.text(), "auto");
    if (resolution.domain.fits_pace) return;
    if (!node.as<double>()) refuse(node, "a whole number, or \"auto\"");
    read(node, resolution.domain.cells);
  }

  static void read(const Value& node, Surroundings& surroundings) {
    surroundings = {0, same_ignoring_case(node.text(), "auto")};
    if (surroundings.is_automatic) return;
    if (!node.as<double>()) refuse(node, "a number of metres, or \"auto\"");
    read(node, surroundings.distance);
  }

  /// TOML makes tables of a dotted key that is not in quotes. This joins them again.
  static void flatten(const Table& table, const std::string& path,
                      std::map<std::string, Value>& found) {
    for (const auto& [key, value] : table) {
      if (value.as<Table>() && !value.is_empty_table() && key.find('.') == std::string::npos) {
        flatten(*value.as<Table>(), join_key(path, key), found);
      } else {
        found[join_key(path, key)] = value;
      }
    }
  }
  static std::map<std::string, Value> keys_in(const Value& node, std::string_view wanted) {
    if (!node.as<Table>()) refuse(node, wanted);
    std::map<std::string, Value> found;
    flatten(*node.as<Table>(), "", found);
    return found;
  }
  static void read(const Value& node, Edits& edits) {
    for (const auto& [key, value] : keys_in(node, R"(a table, such as { "inflow.speed" = 2 })"))
      edits.push_back({std::string(trimmed(key)), value});
  }
  static void read(const Value& node, Claims& claims) {
    for (const auto& [key, value] :
         keys_in(node, R"(a table, such as { "total.cd.mean" = [1.2, 1.4] })"))
      read(value, claims[key]);
  }
  static void read(const Value& node, std::vector<double>& values) {
    for (const Value& value : list_of(node, 0, max_sweep_values, "a list of at most 1000 numbers"))
      read(value, values.emplace_back());
  }

  static void read(const Value& node, std::vector<std::string>& keys) {
    for (const Value& key : list_of(node, 0, 100, "a list of at most 100 keys in quotes"))
      read(key, keys.emplace_back());
  }

  static void read(const Value& node, FileName name) { read(node, name.path); }

  static void read(const Value& node, Fitted fitted) {
    read(node, fitted.size);
    if (fitted.size == 0) refuse(node, "a number above 0, or leave it out");
  }

  static void read(const Value& node, Digits digits) {
    if (const auto* number = node.as<double>()) {
      digits.text = fmt::format("{}", *number);
    } else {
      read(node, digits.text);
    }
  }

  template <class E>
    requires std::is_enum_v<E>
  static void read(const Value& node, E& value) {
    const auto found = from_name<E>(node.text());
    if (!found) refuse(node, list_in_words(all_names<E>()));
    value = *found;
  }

  /// A list, or names with commas between them, which is what a shell leaves of one.
  template <class E>
  static void read(const Value& node, std::set<E>& values) {
    List words;
    if (node.as<std::string>()) {
      std::string spaced = node.text();
      std::ranges::replace_if(
          spaced, [](char c) { return c == ',' || c == '[' || c == ']'; }, ' ');
      std::istringstream stream(spaced);
      for (std::string word; stream >> word;) words.push_back({word});
    } else {
      words = list_of(node, 0, SIZE_MAX, "a list of names in quotes");
    }
    values.clear();
    for (const Value& word : words) {
      if (same_ignoring_case(word.text(), "none")) continue;
      E value{};
      read(word, value);
      values.insert(value);
    }
  }

  static void read(const Value& node, Formula& value) {
    if (!node.as<std::string>() && !node.as<double>())
      refuse(node, "a number, or a formula in quotes");
    value = {.text = node.text()};
    if (node.as<double>()) read(node, value.constant);
  }

  static void read(const Value& node, Vec2& value) {
    const auto& list = list_of(node, 2, 2, "2 numbers in brackets");
    for (int axis = 0; axis < 2; ++axis) read(list[axis], value[axis]);
  }

  static void read(const Value& node, Rect& value) {
    const auto& list = list_of(node, 4, 4, "[left, bottom, right, top]");
    for (int i = 0; i < 4; ++i) read(list[i], (i < 2 ? value.low : value.high)[i % 2]);
  }

  static void read(const Value& node, Extent extent) {
    const auto& list = list_of(node, 2, 3, "2 numbers in brackets, or 3 for 3D");
    extent.size.z = 0;
    for (int axis = 0; axis < std::ssize(list); ++axis) read(list[axis], extent.size[axis]);
    if (list.size() == 3 && extent.size.z == 0)
      throw InputError("its depth is 0. Give a positive one, or leave it out.");
  }

  static void read(const Value& node, std::vector<Vec2>& points) {
    const auto& list = list_of(node, 0, SIZE_MAX, "a list of points, such as [[0, 0], [0.1, 0.2]]");
    points.resize(list.size());
    for (size_t i = 0; i < list.size(); ++i) read(list[i], points[i]);
  }

  /// In 3D, z may be left at its default.
  template <class V>
    requires std::is_same_v<V, Vec3> || std::is_same_v<V, VectorFormula>
  void read(const Value& node, V& value) const {
    const auto& list = list_of(
        node, 2, dimension,
        dimension == 2 ? "2 numbers in brackets, as the scene is 2D" : "3 numbers in brackets");
    for (int axis = 0; axis < std::ssize(list); ++axis) read(list[axis], value[axis]);
  }

  template <class T>
  void read(const Value& node, std::optional<T>& value) const {
    read(node, value.emplace());
  }
};

class TableReader {
 public:
  TableReader(const Scene& scene, std::span<const Edit> edits, const Value& table, std::string path)
      : scene_(scene), edits_(edits), table_(table), path_(std::move(path)) {}

  [[nodiscard]] int dimension() const { return scene_.dimension(); }

  template <class Part>
  void read_all(Part& part) {
    list_keys(*this, part);
    refuse_unknown_keys();
  }

  template <class T>
  void operator()(std::string_view key, T&& value, const Limits& /*limits*/ = {}) {
    if (const Value* node = find(key)) read(*node, join_key(path_, key), value);
  }

  template <class Part>
  void table(std::string_view key, Part& part) {
    const Value* node = find(key);
    if (node == nullptr) return;
    const std::string path = join_key(path_, key);
    if constexpr (std::is_same_v<Part, Side>) {
      if (!node->as<Table>()) return read(*node, path, part.kind);
      part.kind = node->find("pressure") != nullptr ? SideKind::pressure : SideKind::wall;
    }
    if (!node->as<Table>())
      throw KeyError(path,
                     fmt::format("found {}. Write it as a section: [{}].", describe(*node), path));
    TableReader(scene_, edits_, *node, path).read_all(part);
  }

  template <class Part>
  void table(std::string_view key, std::optional<Part>& part) {
    if (find(key) == nullptr) return;
    known_.pop_back();
    table(key, part.emplace());
  }

  template <class Part>
  void tables(std::string_view key, std::vector<Part>& parts, size_t most) {
    const Value* node = find(key);
    if (node == nullptr) return;
    const std::string path = join_key(path_, key);
    const auto* list = node->as<List>();
    if (list == nullptr || !(list->empty() || node->is_list_of_tables())) {
      throw KeyError(path, fmt::format("found {}. Start each one with double brackets: [[{}]].",
                                       describe(*node), key));
    }
    if (list->size() > most)
      throw KeyError(path, fmt::format("{} are too many. Keep at most {}.", list->size(), most));
    for (const Value& table : *list) {
      Part part = default_part<Part>(table);
      const std::string name =
          table.text_at("name").empty() ? std::to_string(parts.size() + 1) : table.text_at("name");
      TableReader(scene_, edits_, table, join_key(path, name)).read_all(part);
      parts.push_back(std::move(part));
    }
  }

 private:
  const Value* find(std::string_view key) {
    known_.emplace_back(key);
    return table_.find(key);
  }

  template <class T>
  void read(const Value& node, const std::string& key, T& value) const {
    if constexpr (std::is_same_v<T, std::string>) {
      for (const Edit& edit : edits_ | std::views::reverse) {
        if (edit.key != key || node.as<std::string>()) continue;
        value = text_of(edit);  // --set title=2024
        return;
      }
    }
    try {
      ValueReader{dimension()}.read(node, value);
    } catch (const InputError& error) {
      throw KeyError(key, error.what());
    }
  }

  template <class Part>
  [[nodiscard]] Part default_part(const Value& table) const {
    if constexpr (std::is_same_v<Part, Body>) {
      return table.find("name") ? usual_body(scene_.domain, shape_in(table))
                                : new_body(scene_, shape_in(table));
    } else if constexpr (std::is_same_v<Part, Probe>) {
      return {"", scene_.domain.size / 2.0};
    } else if constexpr (std::is_same_v<Part, Refinement>) {
      return {Vec3(0), scene_.domain.size};
    } else if constexpr (std::is_same_v<Part, Rake>) {
      return new_rake(scene_);
    } else if constexpr (std::is_same_v<Part, Instrument>) {
      return new_instrument(scene_, instrument_kind_in(table));
    } else {
      return {};
    }
  }

  /// Null unless the key is one that people write without its table.
  [[nodiscard]] const char* table_with(std::string_view key) const {
    const auto has = [&](auto part) {
      const Value none{Table{}};
      TableReader reader(scene_, {}, none, "");
      list_keys(reader, part);
      return std::ranges::count(reader.known_, key) > 0;
    };
    return has(scene_.fluid)    ? "fluid"
           : has(scene_.inflow) ? "inflow"
           : has(scene_.domain) ? "domain"
           : has(scene_.solver) ? "solver"
                                : nullptr;
  }

  void refuse_unknown_keys() const {
    for (const auto& [key, value] : *table_.as<Table>()) {
      if (std::ranges::count(known_, key) > 0) continue;
      if (key == "naca" && std::ranges::count(known_, "section") > 0)
        throw KeyError(join_key(path_, "naca"),
                       "the file gives the shape too. Keep one of the two.");
      const char* table = path_.empty() ? table_with(key) : nullptr;
      const auto nearest = table != nullptr ? join_key(table, key) : nearest_word(key, known_);
      throw KeyError(
          join_key(path_, key),
          nearest ? fmt::format("there is no such key. Did you mean \"{}\"?", *nearest)
                  : fmt::format("there is no such key here. Use {}.", list_in_words(known_)));
    }
  }

  const Scene& scene_;
  std::span<const Edit> edits_;
  const Value& table_;
  std::string path_;
  std::vector<std::string> known_;
};

}  // namespace

ShapeKind shape_in(const Value& body) {
  const ShapeKind usual = body.find("file")   ? shape_for_file(body.text_at("file"))
                          : body.find("naca") ? ShapeKind::airfoil
                                              : ShapeKind::circle;
  return from_name<ShapeKind>(body.text_at("shape")).value_or(usual);
}

InstrumentKind instrument_kind_in(const Value& instrument) {
  return from_name<InstrumentKind>(instrument.text_at("kind")).value_or(InstrumentKind::line);
}

Scene read_scene(const Value& table, std::span<const Edit> edits) {
  if (const Value* format = table.find("format");
      format && format->as<double>() && *format->as<double>() > scene_format) {
    throw KeyError(
        "format",
        fmt::format("this is format {:g}, and this Wakelab reads up to {}. Upgrade Wakelab.",
                    *format->as<double>(), scene_format));
  }
  Scene scene;
  TableReader(scene, edits, table, "").read_all(scene);
  return scene;
}

}  // namespace wakelab
