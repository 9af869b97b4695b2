// Enumerations with names. The parser, the panel and the tests all iterate over the same list.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wakelab {

template <class E>
struct Named {
  E value;
  std::string_view name;
  std::string_view alias = {};  // another spelling that is accepted
};

/// Each enumeration has a function `names(E)`, found by argument, that returns its list.
template <class E>
inline constexpr auto all = names(E{});

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
bool same_ignoring_case(std::string_view a, std::string_view b);

/// The candidate that `word` is most likely a misspelling of, or nothing if none is close.
std::optional<std::string> nearest_word(std::string_view word,
                                        std::span<const std::string> candidates);

/// Names that are in use.
class TakenNames {
 public:
  void add(std::string name) { names_.insert(std::move(name)); }
  /// `stem`, or else the first of stem2, stem3 and so on that is free. It is then in use.
  std::string take(const std::string& stem);

 private:
  std::set<std::string> names_;
  std::map<std::string, int> last_numbers_;
};

/// Fit for a key, a column or a file's name: short, with _ for spaces and punctuation.
std::string plain_name(std::string_view text);

/// "a, b or c"
std::string list_in_words(std::span<const std::string> words);

template <class E>
constexpr std::string_view name_of(E value) {
  for (const auto& entry : all<E>) {
    if (entry.value == value) return entry.name;
  }
  return {};
}

template <class E>
std::optional<E> from_name(std::string_view name) {
  for (const auto& entry : all<E>) {
    if (same_ignoring_case(entry.name, name)) return entry.value;
    if (!entry.alias.empty() && same_ignoring_case(entry.alias, name)) return entry.value;
  }
  return std::nullopt;
}

template <class E>
std::vector<std::string> all_names() {
  std::vector<std::string> list;
  list.reserve(all<E>.size());
  for (const auto& entry : all<E>) list.emplace_back(entry.name);
  return list;
}

}  // namespace wakelab
