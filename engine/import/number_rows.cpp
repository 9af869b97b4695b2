#include "engine/import/number_rows.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <sstream>
#include <string>
#include "engine/base/names.hpp"
#include "engine/scene/formula.hpp"

// Under AddressSanitizer, GCC 12 warns falsely inside this header (GCC bug 105562).
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <regex>
#pragma GCC diagnostic pop

namespace wakelab {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

void replace_all(std::string& text, std::string_view from, char to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos;)
    text.erase(at, from.size() - 1)[at] = to;
}

std::vector<std::string> words_of(std::string line) {
  replace_all(line, "−", '-');
  replace_all(line, "–", '-');
  replace_all(line, "\u00A0", ' ');
  replace_all(line, "\",\"", ' ');
  std::ranges::replace_if(
      line,
      [](char c) { return std::string_view(";|()[]\"'\t").find(c) != std::string_view::npos; },
      ' ');
  const auto split = [&] {
    std::istringstream stream(line);
    return std::vector(std::istream_iterator<std::string>(stream), {});
  };
  // Commas are decimal if something else divides the numbers, and each stands between digits.
  const std::vector<std::string> words = split();
  const bool are_decimal =
      words.size() > 1 && std::ranges::all_of(words, [](const std::string& word) {
        const size_t comma = word.find(',');
        return comma == std::string::npos ||
               (word.find('.') == std::string::npos && word.rfind(',') == comma &&
                is_digit(word[comma + 1]));
      });
  std::ranges::replace(line, ',', are_decimal ? '.' : ' ');
  return split();
}

/// Fortran writes D for E, leaves it out of 1.5-03, and lets 0.95-0.0048 run together.
bool add_numbers(std::string word, std::vector<double>& numbers) {
  std::ranges::replace_if(
      word, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  for (size_t at = 0; at < word.size();) {
    at += word[at] == '+' ? 1 : 0;
    double value = 0;
    const auto [end, error] =
        fast_float::from_chars(word.data() + at, word.data() + word.size(), value);
    if (error != std::errc() || !std::isfinite(value)) return false;
    const std::string_view rest(end, word.data() + word.size() - end);
    if (!rest.empty() && rest[0] != '-' && rest[0] != '+') return false;
    if (rest.size() == 3 && is_digit(rest[1]) && is_digit(rest[2])) {
      numbers.push_back(value * std::pow(10, std::stoi(std::string(rest))));
      return true;
    }
    numbers.push_back(value);
    at = word.size() - rest.size();
  }
  return true;
}

/// Takes the unit from after each number of a row. Throws InputError if they differ.
std::string without_units(std::string_view line, int number) {
  static const std::regex unit(
      R"re(([-+]?[0-9.]*[0-9]\.?(?:[eE][-+]?[0-9]+)?) ?(mm|cm|m|in|inch|inches|ft|%c?|c)(?![A-Za-z0-9]))re");
  std::string text(line.substr(0, 1000));
  if (text.find_first_of("cfim%") == std::string::npos) return text;
  std::string plain;
  std::string rest;
  std::string first;
  int count = 0;
  for (std::sregex_iterator match(text.cbegin(), text.cend(), unit), end; match != end;
       ++match, ++count) {
    if (count > 0 && match->str(2) != first &&
        std::isalpha(static_cast<unsigned char>(text[text.find_first_not_of(" \t")])) == 0)
      throw InputError(
          fmt::format("line {}: one number is in {} and another in {}. Give both in one unit.",
                      number, first, match->str(2)));
    first = match->str(2);
    plain += match->prefix().str() + match->str(1);
    rest = match->suffix();
  }
  return count > 1 ? plain + rest : text;
}

void check_heading(std::string_view line, int number) {
  static const std::regex units(
      R"re([xX] *[(\[](mm|cm|m|in)[)\]].*[yY] *[(\[](mm|cm|m|in)[)\]])re");
  const std::string text(line.substr(0, 200));
  if (std::smatch found; std::regex_search(text, found, units) && found.str(1) != found.str(2))
    throw InputError(fmt::format("line {}: x is in {} and y in {}. Give both in one unit.", number,
                                 found.str(1), found.str(2)));
}

bool is_a_gap(const std::string& word) {
  const std::string plain = lower_case(word.substr(word[0] == '-' ? 1 : 0));
  return plain == "nan" || plain == "inf" || plain == "infinity" || plain == "n/a";
}

std::optional<NumberRow> row_of(std::string_view text, int line) {
  const std::string bare = without_units(text.substr(0, text.find_first_of("#!")), line) +
                           (text.find_first_of("#!") < text.size() ? "#" : "");
  const size_t comment = std::min({bare.find_first_of("#%"), bare.find("//"), bare.size()});
  const std::vector<std::string> words = words_of(bare.substr(0, comment));

  if (words.empty())
    return comment < bare.size() ? std::nullopt
                                 : std::optional(NumberRow{NumberRow::Kind::blank, line, text});
  NumberRow row{NumberRow::Kind::numbers, line, text};
  for (const std::string& word : words) {
    if (!row.numbers.empty() && word.find_first_not_of(".-") == std::string::npos)
      return std::nullopt;
    const size_t count = row.numbers.size();
    if (add_numbers(word, row.numbers)) continue;
    if (is_a_gap(word) && words.size() > 1 && words.size() < 4 &&
        std::ranges::any_of(text, is_digit))
      throw InputError(
          fmt::format("line {}: {} is not a number. Correct or remove it.", line, word));
    if (count == 0 && line < 100) check_heading(text, line);
    if (count < 2 || line == 1) return NumberRow{NumberRow::Kind::words, line, text};
    row.numbers.resize(count);  // the rest is a remark
    break;
  }
  return row;
}

}  // namespace

std::vector<NumberRow> number_rows(std::string_view text) {
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  std::vector<NumberRow> rows;
  for (int line = 1; !text.empty(); ++line) {
    const size_t end = std::min(text.size(), text.find_first_of("\r\n\x1A"));
    if (auto row = row_of(text.substr(0, end), line)) rows.push_back(std::move(*row));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
  // An accountant's brackets make a number negative, and a printed table's do not.
  const auto is_bracketed = [](const NumberRow& row) {
    const std::string_view inside = row.text.substr(std::min(row.text.size(), row.text.find('(')));
    return row.numbers.size() > 1 && !inside.empty() &&
           number_of(trimmed(inside.substr(1, inside.find(')') - 1)));
  };
  const auto has_a_negative = [](const NumberRow& row) {
    return !row.numbers.empty() && std::ranges::min(row.numbers) < 0;
  };
  if (const auto found = std::ranges::find_if(rows, is_bracketed);
      found != rows.end() && !found->text.starts_with('(') &&
      std::ranges::none_of(rows, has_a_negative))
    throw InputError(fmt::format(
        "line {}: a number in brackets may be negative. Give it a minus sign, or take them away.",
        found->line));
  return rows;
}

}  // namespace wakelab
