#include "engine/scene/write.hpp"

#include "engine/scene/keys.hpp"
#include "engine/scene/toml.hpp"

namespace wakelab {
namespace {

template <class... Items>
Value list_with(const Items&... items) {
  return {Value::List{Value{items}...}};
}

/// One value of each type that a key can have.
struct ValueWriter {
  int dimension;

  static Value of(double number) { return {number}; }
  static Value of(int number) { return {static_cast<double>(number), Ramp::at_once}; }
  static Value of(bool flag) { return {flag}; }
  static Value of(const std::string& text) { return {text}; }
  static Value of(const Fitted& fitted) { return of(fitted.size); }
  static Value of(const FileName& name) { return of(name.path); }
  static Value of(const Digits& digits) { return of(digits.text); }
  static Value of(const Edits& edits) {
    Value table;
    for (const Edit& edit : edits) table.find_or_add(edit.key) = edit.value;
    return table;
  }
  static Value of(const Claims& claims) {
    Value table;
    for (const auto& [name, range] : claims) table.find_or_add(name, of(range));
    return table;
  }
  static Value of(const Resolution& resolution) {
    const Domain& domain = resolution.domain;
    if (!domain.fits_pace) return of(domain.cells);
    return domain.stated_cells ? of(*domain.stated_cells) : Value{"auto"};
  }
  static Value of(const Surroundings& surroundings) {
    return surroundings.is_automatic ? Value{"auto"} : of(surroundings.distance);
  }
  template <class E>
    requires std::is_enum_v<E>
  static Value of(E value) {
    return {std::string(name_of(value))};
  }
  static Value of(const Formula& formula) {
    return formula.text.empty() ? of(formula.constant) : of(formula.text);
  }
  static Value of(const Vec2& v) { return list_with(v.x, v.y); }
  static Value of(const Rect& r) { return list_with(r.low.x, r.low.y, r.high.x, r.high.y); }
  static Value of(const Extent& extent) {
    return ValueWriter{extent.size.z == 0 ? 2 : 3}.of(extent.size);
  }
  template <class V>
    requires std::is_same_v<V, Vec3> || std::is_same_v<V, VectorFormula>
  [[nodiscard]] Value of(const V& v) const {
    return dimension == 2 ? list_with(of(v[0]), of(v[1])) : list_with(of(v[0]), of(v[1]), of(v[2]));
  }
  template <class Items>
    requires requires { typename Items::allocator_type; }
  static Value of(const Items& items) {
    Value::List list;
    for (const auto& item : items) list.push_back(of(item));
    return {std::move(list),
            std::is_same_v<Items, std::vector<Vec2>> ? Ramp::point_by_point : Ramp::linear};
  }
};

void leave_out(Value& table, const Value::Table& usual) {
  std::erase_if(*table.as<Value::Table>(),
                [&](const Member& member) { return std::ranges::count(usual, member) > 0; });
}

class Lister {
 public:
  template <class Part>
  static Value table_of(Part& part, int dimension, Defaults defaults) {
    Lister lister(dimension, defaults);
    list_keys(lister, part);
    return std::move(lister.table_);
  }

  [[nodiscard]] int dimension() const { return dimension_; }

  template <class T>
  void operator()(std::string_view key, const T& value, const Limits& limits = {}) {
    if constexpr (requires { value.has_value(); }) {
      if (value) (*this)(key, *value, limits);
    } else {
      Value& added = table_.find_or_add(key, ValueWriter{dimension_}.of(value));
      if (limits.ramp != Ramp::linear) added.ramp = limits.ramp;
    }
  }

  template <class Part>
  void table(std::string_view key, Part& part) {
    Value inner = table_of(part, dimension_, defaults_);
    if constexpr (std::is_same_v<Part, Side>) {
      if (part.kind != SideKind::pressure && part.thermal.is_insulated() &&
          std::ranges::all_of(part.velocity, &Formula::is_zero) &&
          (defaults_ == Defaults::left_out || part.kind != SideKind::wall))
        inner = ValueWriter::of(part.kind);
    } else if constexpr (!std::is_same_v<Part, Sides>) {
      if (Part usual; defaults_ == Defaults::left_out)
        leave_out(inner, std::get<Value::Table>(table_of(usual, dimension_, defaults_).data));
    }
    if (!inner.is_empty_table()) table_.find_or_add(key, std::move(inner));
  }

  /// Its presence counts, so it keeps its defaults.
  template <class Part>
  void table(std::string_view key, std::optional<Part>& part) {
    if (part) table_.find_or_add(key, table_of(*part, dimension_, defaults_));
  }

  template <class Part>
  void tables(std::string_view key, std::vector<Part>& parts, size_t /*most*/) {
    Value::List list;
    for (Part& part : parts) {
      Value own = table_of(part, dimension_, defaults_);
      leave_out(own, {{"file", {""}}, {"frame", {""}}, {"part_of", {""}}});
      list.push_back(defaults_ == Defaults::left_out ? in_brief(std::move(own)) : std::move(own));
    }
    if (!list.empty()) table_.find_or_add(key, {std::move(list)});
  }

 private:
  Lister(int dimension, Defaults defaults) : dimension_(dimension), defaults_(defaults) {}

  int dimension_;
  Defaults defaults_;
  Value table_;
};

}  // namespace

Value in_brief(Value part) {
  const Value::Table idle{{"angle", {0.0}},     {"spin", {0.0}},     {"blowing", {0.0}},
                          {"ramp", {0.0}},      {"set", {}},         {"claims", {}},
                          {"undo", {}},         {"drawn", {}},       {"holes", {"auto"}},
                          {"restart", {false}}, {"compare", {false}}};
  leave_out(part, idle);
  leave_out(part, {{"axis", list_with(0.0, 0.0, 1.0)}, {"hollow", {false}}});
  for (const Value& zero : {list_with(0.0, 0.0), list_with(0.0, 0.0, 0.0)}) {
    leave_out(part,
              {{"jet", zero},
               {"motion", {Value::Table{{"offset", zero}, {"angle", {0.0}}}}},
               {"oscillation",
                {Value::Table{{"amplitude", zero}, {"angle", {0.0}}, {"frequency", {1.0}}}}}});
  }
  Freedom fixed;
  for (const int dimension : {2, 3})
    leave_out(part, {{"free", Lister::table_of(fixed, dimension, Defaults::written)}});
  return part;
}

Value value_of(const Scene& scene, Defaults defaults) {
  // The list of keys serves readers too, but this visitor changes nothing.
  return Lister::table_of(const_cast<Scene&>(scene), scene.dimension(), defaults);
}

std::string scene_text(const Scene& scene, Defaults defaults) {
  return toml_file(value_of(scene, defaults));
}

}  // namespace wakelab
