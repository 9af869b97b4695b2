#include "engine/import/airfoil_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/error.hpp"
#include "engine/base/names.hpp"
#include "engine/import/number_rows.hpp"

namespace wakelab {
namespace {

using Kind = NumberRow::Kind;
using Rows = std::vector<const NumberRow*>;

/// A surface or a whole loop.
struct Piece {
  Path points;
  int first_line;
  int last_line;

  [[nodiscard]] double width() const { return bounds_of({&points, 1}).size().x; }
};

bool mentions(std::string_view text, std::string_view word) {
  return lower_case(text).find(word) != std::string::npos;
}

/// AeroDyn gives a count, then a reference point that is not on the outline, and may go on to
/// polars.
void keep_aerodyn_outline(std::vector<NumberRow>& rows) {
  const auto count = std::ranges::find_if(
      rows, [](const NumberRow& row) { return mentions(row.text, "numcoords"); });
  if (count == rows.end()) return;
  rows.erase(rows.begin(), count + 1);
  std::erase_if(rows, [](const NumberRow& row) { return row.kind == Kind::blank; });
  rows.erase(std::ranges::find(rows, Kind::words, &NumberRow::kind), rows.end());
  if (!rows.empty()) rows.erase(rows.begin());
}

/// ANSYS gives a group and a point's number before x, y and z, and closes a group with "1 0".
void keep_ansys_points(std::vector<NumberRow>& rows) {
  const auto is_point = [](const NumberRow& row) {
    return row.numbers.size() == 5 && row.numbers[0] >= 1 && row.numbers[1] >= 1 &&
           row.numbers[0] == std::round(row.numbers[0]) &&
           row.numbers[1] == std::round(row.numbers[1]);
  };
  const auto is_end = [](const NumberRow& row) {
    return row.numbers.size() > 1 && row.numbers[1] == 0 && row.numbers[0] >= 1 &&
           (row.numbers.size() == 2 || row.numbers.size() == 5);
  };
  if (std::ranges::none_of(rows, is_point) || !std::ranges::all_of(rows, [&](const NumberRow& row) {
        return row.kind != Kind::numbers || is_point(row) || is_end(row);
      }))
    return;
  for (NumberRow& row : rows) {
    if (is_end(row)) row = {Kind::blank, row.line, row.text};
    if (is_point(row)) row.numbers.erase(row.numbers.begin(), row.numbers.begin() + 2);
  }
}

/// The rows between lines of words, blank ones included. A camber or chord line is not a surface.
std::vector<Rows> blocks_of(const std::vector<NumberRow>& rows) {
  std::vector<Rows> blocks(1);
  size_t points = 0;
  bool is_skipped = false;
  for (const NumberRow& row : rows) {
    const bool divides = row.numbers.size() == 2 && row.numbers[0] == row.numbers[1] &&
                         std::abs(row.numbers[0] - 999.5) < 0.6;
    if (row.kind == Kind::words || row.numbers.size() == 1 || divides) {
      if (!blocks.back().empty()) blocks.emplace_back();
      is_skipped =
          is_skipped ||
          (points > 5 && (mentions(row.text, "camber line") || mentions(row.text, "chord line")));
    } else if (!is_skipped && (row.kind == Kind::numbers || !blocks.back().empty())) {
      blocks.back().push_back(&row);
      points += row.kind == Kind::numbers ? 1 : 0;
    }
  }
  if (points > max_airfoil_points)
    throw InputError(
        fmt::format("{} points are too many. The limit is {}.", points, max_airfoil_points));
  return blocks;
}

/// Whether the first row gives the numbers of points, rightly or not.
bool starts_with_counts(const Rows& rows) {
  const auto point = [&](size_t n) { return Vec2(rows[n]->numbers[0], rows[n]->numbers[1]); };
  if (rows[0]->numbers.size() != rows[2]->numbers.size()) return true;
  return rows[0]->numbers.size() == 2 && point(0) == glm::round(point(0)) && point(0).y >= 2 &&
         glm::distance(point(0), point(1)) > 4 * glm::distance(point(1), point(2));
}

/// Which columns are x and y of each surface: after an index or beside a constant z there may be
/// one, and a printed table has two.
std::vector<glm::ivec2> columns_of(const Rows& rows) {
  std::vector<int> used;
  for (int column = 0; column < std::ssize(rows[0]->numbers); ++column) {
    const auto rises_by = [&](double step) {
      return std::ranges::adjacent_find(rows, [&](const NumberRow* a, const NumberRow* b) {
               return b->numbers[column] != a->numbers[column] + step;
             }) == rows.end();
    };
    if (rows[0]->numbers.size() == 2 || !(rises_by(0) || (column == 0 && rises_by(1))))
      used.push_back(column);
  }
  if (used.size() == 2) return {{used[0], used[1]}};
  if (used.size() == 3) return {{used[0], used[1]}, {used[0], used[2]}};
  if (used.size() == 4) return {{used[0], used[1]}, {used[2], used[3]}};
  throw InputError(fmt::format("line {}: found {} columns that vary. Give x and y.", rows[0]->line,
                               used.size()));
}

/// A point far from all the others is a slip of the pen, which would flatten the whole shape.
void refuse_strays(const Path& points, const Rows& rows) {
  for (const int axis : {0, 1}) {
    std::vector<double> sizes;
    for (const Vec2& point : points)
      sizes.push_back(std::abs(point[axis] - points[points.size() / 2][axis]));
    const size_t worst = std::ranges::max_element(sizes) - sizes.begin();
    Path others = points;
    others.erase(others.begin() + static_cast<ptrdiff_t>(worst));
    if (const Rect rest = bounds_of({&others, 1});
        points.size() > 8 && rest.distance(points[worst]) > 0.75 * rest.size().x)
      throw InputError(fmt::format(
          "line {}: the point ({:g}, {:g}) is far from all the others. Correct or remove it.",
          rows[worst]->line, points[worst].x, points[worst].y));
  }
}

/// Cuts at blank lines, unless that leaves scraps, and where it jumps from one edge to the other.
void add_pieces(const Path& points, const Rows& rows, std::vector<size_t> blanks,
                std::vector<Piece>& pieces) {
  blanks.insert(blanks.begin(), 0);
  blanks.push_back(points.size());
  blanks.erase(std::unique(blanks.begin(), blanks.end()), blanks.end());
  if (std::ranges::adjacent_find(blanks, [](size_t a, size_t b) { return b < a + 3; }) !=
      blanks.end())
    blanks = {0, points.size()};
  const auto piece = [&](size_t first, size_t end) {
    return Piece{{points.begin() + static_cast<ptrdiff_t>(first),
                  points.begin() + static_cast<ptrdiff_t>(end)},
                 rows[first]->line,
                 rows[end - 1]->line};
  };
  for (size_t part = 0; part + 1 < blanks.size(); ++part) {
    size_t first = blanks[part];
    const size_t end = blanks[part + 1];
    const double long_way = 0.7 * piece(first, end).width();
    for (size_t n = first + 3; n + 3 <= end && first == blanks[part]; ++n) {
      if (std::abs(points[n].x - points[n - 1].x) > long_way &&
          std::abs(points[n].x - points[end - 1].x) > long_way)
        pieces.push_back(piece(std::exchange(first, n), n));
    }
    pieces.push_back(piece(first, end));
  }
}

std::vector<Piece> pieces_of(const std::vector<Rows>& blocks, size_t& count) {
  std::vector<Piece> pieces;
  for (const Rows& block : blocks) {
    Rows rows = block;
    std::erase_if(rows, [](const NumberRow* row) { return row->kind == Kind::blank; });
    if (rows.size() < 3) continue;
    for (int header = 0; header < 2 && rows.size() > 3 && starts_with_counts(rows); ++header)
      rows.erase(rows.begin());
    for (const NumberRow* row : rows) {
      if (row->numbers.size() != rows[0]->numbers.size())
        throw InputError(fmt::format("line {}: found {} numbers, where the lines before have {}.",
                                     row->line, row->numbers.size(), rows[0]->numbers.size()));
    }
    std::vector<size_t> blanks;
    for (const NumberRow* row : block) {
      if (row->kind == Kind::blank)
        blanks.push_back(std::ranges::lower_bound(rows, row->line, {}, &NumberRow::line) -
                         rows.begin());
    }
    for (const glm::ivec2& columns : columns_of(rows)) {
      Path points;
      for (const NumberRow* row : rows)
        points.emplace_back(row->numbers[columns.x], row->numbers[columns.y]);
      refuse_strays(points, rows);
      add_pieces(points, rows, blanks, pieces);
      count += points.size();
    }
  }
  return pieces;
}

bool meet(const Vec2& a, const Vec2& b, double width) {
  return std::abs(a.x - b.x) <= 0.06 * width && std::abs(a.y - b.y) <= 0.3 * width;
}

/// Takes pieces from `next` on until they close.
Path element_from(const std::vector<Piece>& pieces, size_t& next) {
  const Piece& first = pieces[next++];
  Piece joined = first;
  const auto gap_to = [&](const Vec2& point) { return glm::distance(joined.points.back(), point); };
  for (; next < pieces.size(); ++next) {
    Path more = pieces[next].points;
    const double gap = gap_to(joined.points.front());
    if (meet(joined.points.front(), joined.points.back(), joined.width()) &&
        gap <= std::min(gap_to(more.front()), 0.3 * joined.width()))
      break;
    if (gap_to(more.back()) < gap_to(more.front())) std::ranges::reverse(more);
    if (!meet(joined.points.back(), more.front(),
              2 * std::max(joined.width(), pieces[next].width())))
      break;
    joined.points.insert(joined.points.end(), more.begin(), more.end());
    joined.last_line = pieces[next].last_line;
  }
  Path& loop = joined.points;
  const double width = joined.width();
  if (!meet(loop.front(), loop.back(), width)) {
    throw InputError(
        fmt::format("the points on lines {} to {} do not come back to where they start. Is a "
                    "surface missing, or the file cut short or spoilt there?",
                    joined.first_line, joined.last_line));
  }
  if (!(std::abs(signed_area(loop)) > 1e-5 * width * width) || !(width < 1e12 && width > 1e-12))
    throw InputError(fmt::format("the points on lines {} to {} enclose nothing.", joined.first_line,
                                 joined.last_line));
  if (signed_area(loop) < 0) std::ranges::reverse(loop);
  // If it starts at the nose, it is opened again at its tail, blunt or sharp.
  if (const Rect bounds = bounds_of({&loop, 1}); loop.front().x < bounds.centre().x) {
    auto tail = std::ranges::max_element(loop, {}, &Vec2::x);
    if (tail + 1 != loop.end() && tail[1].x > bounds.high.x - 1e-3 * width) ++tail;
    if (tail[-1].x <= bounds.high.x - 1e-3 * width) tail = loop.insert(tail, *tail) + 1;
    std::rotate(loop.begin(), tail, loop.end());
  }
  return loop;
}

bool overlap(const Path& a, const Path& b) {
  const Polyline outline({&a, 1}, true);
  const auto inside = std::ranges::count_if(b, [&](const Vec2& point) {
    return outline.encloses(point) || outline.distance(point) < 2e-3 * outline.bounds().size().x;
  });
  const Rect own = bounds_of({&b, 1});
  const Rect shared = own & outline.bounds();
  return 4 * inside > std::ssize(b) ||
         (!shared.empty() &&
          shared.size().x > 0.9 * std::max(own.size().x, outline.bounds().size().x) &&
          shared.size().y > 0.5 * std::min(own.size().y, outline.bounds().size().y));
}

}  // namespace

AirfoilText parse_airfoil(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    throw InputError(
        "this is not UTF-8 text. If it holds airfoil coordinates, save it as UTF-8 or as plain "
        "text.");
  constexpr size_t max_elements = 200;
  std::vector<NumberRow> rows = number_rows(text);
  keep_aerodyn_outline(rows);
  keep_ansys_points(rows);
  AirfoilText airfoil;
  const std::vector<Piece> pieces = pieces_of(blocks_of(rows), airfoil.points);
  Rect all;
  for (const Piece& piece : pieces) all = all | bounds_of({&piece.points, 1});
  if (!pieces.empty() && all.size().y > 2 * all.size().x)
    throw InputError(
        "the shape is far taller than it is long. Give x first, along the chord, and then y.");
  if (pieces.empty())
    throw InputError("found no airfoil coordinates in it. They are rows of x and y.");
  if (pieces.size() > max_elements)
    throw InputError(
        fmt::format("it has more than {} pieces. Is it the right file?", max_elements));
  for (size_t next = 0; next < pieces.size();) {
    Path element = element_from(pieces, next);
    if (airfoil.sections.empty() ||
        std::ranges::any_of(airfoil.sections.back(),
                            [&](const Path& other) { return overlap(other, element); }))
      airfoil.sections.emplace_back();
    airfoil.sections.back().push_back(std::move(element));
  }
  return airfoil;
}

Segment chord_of(const Path& element) {
  const Vec2 tail = (element.front() + element.back()) / 2.0;
  return {
      std::ranges::max(element, {}, [&](const Vec2& point) { return glm::distance(point, tail); }),
      tail};
}

}  // namespace wakelab
