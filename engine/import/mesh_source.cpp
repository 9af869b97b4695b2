#include "engine/import/mesh_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "engine/base/names.hpp"
#include "engine/scene/formula.hpp"

namespace wakelab {
namespace {

/// The bytes of a point's x, y and z in the file.
using Spelling = std::array<std::string_view, 3>;

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

/// At most `most` of them.
std::vector<std::string_view> words_in(std::string_view line, size_t most) {
  std::vector<std::string_view> words;
  for (size_t at = 0;
       words.size() < most && (at = line.find_first_not_of(" \t\r", at)) != std::string_view::npos;
       at += words.back().size())
    words.push_back(line.substr(at, line.find_first_of(" \t\r", at) - at));
  return words;
}

/// Where the points of a file are. Each `visit` returns false to end the walk.
class Points {
 public:
  Points(const std::string& ending, std::string_view text)
      : text_(text),
        keyword_(ending == ".obj"   ? "v"
                 : ending == ".stl" ? "vertex"
                                    : "") {
    if (ending == ".ply") read_ply_header();
  }

  template <class Visit>
  void for_each(Visit visit) const {
    std::string_view rest = text_;
    for (size_t n = 0; !rest.empty() && (!keyword_.empty() || n < count_); ++n) {
      Spelling spelling;
      if (stride_ > 0) {
        if (rest.size() < stride_) return;
        for (const int axis : {0, 1, 2})
          spelling[axis] = rest.substr(places_[axis], sizeof(double));
        rest.remove_prefix(stride_);
      } else {
        const size_t last = std::ranges::max(places_);
        const auto words = words_in(take_line(rest), last + 1);
        if (words.size() <= last || (!keyword_.empty() && words[0] != keyword_)) continue;
        for (const int axis : {0, 1, 2}) spelling[axis] = words[places_[axis]];
      }
      if (!visit(spelling)) return;
    }
  }

  [[nodiscard]] Vec3 value_of(const Spelling& spelling) const {
    Vec3 point(0);
    for (const int axis : {0, 1, 2}) {
      if (stride_ > 0)
        std::memcpy(&point[axis], in_order(std::string(spelling[axis])).data(), sizeof(double));
      if (stride_ == 0)
        point[axis] =
            number_of(spelling[axis].substr(spelling[axis][0] == '+' ? 1 : 0)).value_or(NAN);
    }
    return point;
  }

  [[nodiscard]] std::string spelt(double value) const {
    return stride_ > 0 ? in_order(std::string(reinterpret_cast<const char*>(&value), sizeof value))
                       : fmt::format("{:.9g}", value);
  }

 private:
  [[nodiscard]] std::string in_order(std::string bytes) const {
    if (is_big_endian_) std::ranges::reverse(bytes);
    return bytes;
  }

  /// Only text and doubles can hold more than a float does. The points must be the first element.
  void read_ply_header() {
    std::vector<std::vector<std::string_view>> properties;
    std::string_view format;
    int elements = 0;
    for (auto words = words_in(take_line(text_), 3);
         !text_.empty() && (words.empty() || words[0] != "end_header");
         words = words_in(take_line(text_), 3)) {
      if (words.size() < 3) continue;
      if (words[0] == "format") format = words[1];
      if (words[0] == "element" && ++elements == 1 && words[1] == "vertex")
        count_ = static_cast<size_t>(std::clamp(number_of(words[2]).value_or(0), 0.0, 1e9));
      if (words[0] == "property" && elements == 1) properties.push_back(words);
    }
    size_t found = 0;
    size_t place = 0;
    for (const auto& words : properties) {
      const size_t size = ply_type_size(words[1]);
      if (const size_t axis = std::string_view("xyz").find(words[2]);
          words[2].size() == 1 && axis < 3 && (format == "ascii" || size == sizeof(double))) {
        places_[axis] = place;
        found |= 1U << axis;
      }
      place += format == "ascii" ? 1 : size;
    }
    if (format.starts_with("binary")) stride_ = place;
    is_big_endian_ = format == "binary_big_endian";
    if (found != 7 || !std::ranges::is_sorted(places_) || (format != "ascii" && stride_ == 0))
      count_ = 0;
  }

  std::string_view text_;
  bool is_big_endian_ = false;
  std::string_view keyword_;               // that starts a point's line, or else
  size_t count_ = 0;                       // the number of points
  size_t stride_ = 0;                      // 0 for text
  std::array<size_t, 3> places_{1, 2, 3};  // in words or bytes
};

/// A face of fewer than three corners is a line, which Assimp refuses, as it does a remark after a
/// face. In a last line with no end, it is more likely that the file was cut short.
void comment_out_thin_faces(std::string& obj) {
  for (std::string_view rest = obj; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (!line.starts_with("f ") && !line.starts_with("f\t")) continue;
    const std::string_view remark = line.substr(std::min(line.size(), line.find('#')));
    std::fill_n(obj.begin() + (remark.data() - obj.data()), remark.size(), ' ');
    if (const auto words = words_in(line, 4); words.size() < 4 && !words.back().ends_with('\\') &&
                                              line.data() + line.size() < obj.data() + obj.size())
      obj[line.data() - obj.data()] = '#';
  }
}

}  // namespace

size_t ply_type_size(std::string_view type) {
  const auto has = [&](const char* part) { return type.find(part) != std::string_view::npos; };
  return has("char") || has("8")      ? 1
         : has("short") || has("16")  ? 2
         : has("double") || has("64") ? 8
                                      : 4;
}

MeshSource plain_source(const std::string& ending, std::string_view bytes) {
  MeshSource source{"mesh" + ending, {}};
  const Points points(ending, bytes);
  Box bounds;
  const auto is_far = [&] {
    return glm::length(bounds.centre()) > 20 * glm::length(bounds.size());
  };
  points.for_each([&](const Spelling& spelling) {
    bounds.include(points.value_of(spelling));
    return is_far();
  });
  std::string& text = source.files[source.name];
  const char* done = bytes.data();
  if (!bounds.empty() && is_far()) {
    source.origin = bounds.centre();
    points.for_each([&](const Spelling& spelling) {
      const Vec3 moved = points.value_of(spelling) - source.origin;
      for (const int axis : {0, 1, 2}) {
        text.append(done, spelling[axis].data()).append(points.spelt(moved[axis]));
        done = spelling[axis].data() + spelling[axis].size();
      }
      return true;
    });
  }
  text.append(done, bytes.data() + bytes.size());
  if (ending == ".obj") comment_out_thin_faces(text);
  return source;
}

}  // namespace wakelab
