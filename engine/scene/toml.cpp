#include "engine/scene/toml.hpp"

#include <fmt/format.h>
// Some of its assertions fail on bad input, such as `[}]`, which it then goes on to refuse.
#define TOML_ASSERT(condition) static_cast<void>(0)  // NOLINT(cppcoreguidelines-macro-usage)
#include <toml++/toml.h>
#include <nlohmann/json.hpp>
#include <sstream>

#include "engine/scene/keys.hpp"

namespace wakelab {
namespace {

std::string formatted(const toml::node& node) {
  std::ostringstream out;
  out << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return out.str();
}

[[noreturn]] void refuse_nesting() {
  throw InputError(fmt::format(
      "keys, tables and lists are nested more than {} deep. No scene needs that.", max_nesting));
}

/// The parser recurses, so this comes before it. It finds the line of a dotted key or a run of
/// brackets that passes the limit by itself, or else 0.
size_t line_nested_too_deeply(std::string_view text) {
  size_t dots = 0;
  size_t brackets = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '#') at = std::min(text.size(), text.find('\n', at)) - 1;
    if (letter == '"' || letter == '\'') {
      const std::string quote(text.substr(at, 3) == std::string(3, letter) ? 3 : 1, letter);
      for (at += quote.size(); at < text.size() && text.substr(at, quote.size()) != quote;)
        at += letter == '"' && text[at] == '\\' ? 2 : 1;
      while (quote.size() == 3 && at + 1 < text.size() && text[at + 1] == letter) ++at;
    }
    if (letter == '[' || letter == '{') ++brackets;
    if (letter == ']' || letter == '}') brackets -= std::min<size_t>(brackets, 1);
    dots = letter == '=' || letter == ',' || letter == '\n' ? 0 : dots + (letter == '.' ? 1 : 0);
    if (std::max(dots, brackets) > max_nesting)
      return 1 + std::ranges::count(text.substr(0, at), '\n');
  }
  return 0;
}

Value value_from(const toml::node& node, bool with_lines, size_t depth = 0) {
  if (depth > max_nesting) refuse_nesting();
  Value value{.data = {}, .line = with_lines ? node.source().begin.line : 0};
  if (const auto* table = node.as_table()) {
    for (const auto& [key, inner] : *table)
      value.as<Value::Table>()->push_back(
          {std::string(key.str()), value_from(inner, with_lines, depth + 1)});
  } else if (const auto* list = node.as_array()) {
    auto& items = value.data.emplace<Value::List>();
    for (const toml::node& item : *list) items.push_back(value_from(item, with_lines, depth + 1));
  } else if (node.is_number()) {
    value.data =
        node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.value_or(0.0);
  } else if (node.is_boolean()) {
    value.data = node.as_boolean()->get();
  } else if (node.is_string()) {
    value.data = node.as_string()->get();
  } else {
    value.data = Value::Date{formatted(node)};
  }
  return value;
}

/// A shell eats quotes, so what is not a number, a list or a table is text.
Value typed_value(std::string_view key, std::string_view text) {
  if (line_nested_too_deeply(text) > 0) {
    if (text.find_first_of("[{") == 0) refuse_nesting();
    return {std::string(text)};
  }
  for (const std::string& form : {std::string(text), fmt::format("[{}]", text)}) {
    try {
      const toml::table parsed = toml::parse("value = " + form);
      if (parsed.size() != 1) break;
      return value_from(*parsed.get("value"), false);
    } catch (const toml::parse_error&) {
      continue;
    }
  }
  const std::optional<double> number = number_of(text);  // .5 and 5., but not NACA 0012
  return number && !key.ends_with(".naca") ? Value{*number} : Value{std::string(text)};
}

std::string inline_text(const Value& value) {
  if (const auto* number = value.as<double>()) return fmt::format("{}", *number);
  if (const auto* flag = value.as<bool>()) return *flag ? "true" : "false";
  if (const auto* text = value.as<std::string>()) return formatted(toml::value(*text));
  if (const auto* date = value.as<Value::Date>()) return date->text;
  std::string all;
  if (const auto* list = value.as<Value::List>()) {
    for (size_t n = 0; const Value& item : *list)
      all += (n++ == 0 ? "" : n % 4 == 1 && list->size() > 16 ? ",\n  " : ", ") + inline_text(item);
    return "[" + all + "]";
  }
  for (const auto& [key, inner] : *value.as<Value::Table>()) {
    const bool is_bare =
        !key.empty() && key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
    all += (all.empty() ? "{ " : ", ") + (is_bare ? key : inline_text({key})) + " = " +
           inline_text(inner);
  }
  return all.empty() ? "{}" : all + " }";
}

void write_section(const Value& table, const std::string& path, std::string& text) {
  const auto is_section = [&](const Value& value) {
    return value.is_list_of_tables() || (path.empty() && value.as<Value::Table>());
  };
  for (const auto& [key, value] : *table.as<Value::Table>()) {
    if (!is_section(value)) text += fmt::format("{} = {}\n", key, inline_text(value));
  }
  for (const auto& [key, value] : *table.as<Value::Table>()) {
    if (!is_section(value)) continue;
    const std::string name = join_key(path, key);
    const auto* list = value.as<Value::List>();
    for (const Value& part : list ? std::span(*list) : std::span(&value, 1)) {
      text += list ? "\n[[" + name + "]]\n" : "\n[" + name + "]\n";
      write_section(part, name, text);
    }
  }
}

}  // namespace

Value parse_toml(std::string_view text, const std::string& source) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(
        fmt::format("{}: this is not UTF-8 text. If it is a scene, save it as UTF-8.", source));
  }
  const size_t deep_line = line_nested_too_deeply(text);
  try {
    if (deep_line > 0) refuse_nesting();
    return value_from(toml::parse(text, source), true);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}{}: {}", source,
                                 deep_line > 0 ? fmt::format(":{}", deep_line) : "", error.what()));
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}:{}: {}. A scene is TOML in UTF-8, with text in straight quotes and numbers "
                    "such as 0.5; "
                    "`wakelab scenes cylinder` prints an example.",
                    source, error.source().begin.line, error.description()));
  }
}

Edit parse_edit(std::string_view setting) {
  try {
    std::ignore = nlohmann::json(setting).dump();
  } catch (const nlohmann::json::type_error&) {
    throw InputError("it is not UTF-8 text, so a scene could not hold it.");
  }
  const size_t equals = setting.find('=');
  const std::string_view key = trimmed(setting.substr(0, equals));
  if (equals == std::string_view::npos || key.empty())
    throw InputError("write it as KEY=VALUE, such as fluid.viscosity=1e-3.");
  const std::string_view text = trimmed(setting.substr(equals + 1));
  return {std::string(key), typed_value(key, text), std::string(text)};
}

std::string toml_file(const Value& table) {
  std::string text;
  write_section(table, "", text);
  return text;
}

std::string text_of(const Edit& edit) { return edit.typed ? *edit.typed : inline_text(edit.value); }

}  // namespace wakelab
