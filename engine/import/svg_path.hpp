// The small languages inside an SVG file's attributes (SVG 1.1, chapters 7 and 8).
#pragma once

#include <glm/mat3x3.hpp>
#include <string_view>

#include "engine/geometry/polyline.hpp"

namespace wakelab::svg {

/// Curves become straight pieces. One that is closed ends at its first point.
std::vector<Path> paths_of(std::string_view text);

glm::dmat3 transform_of(std::string_view list);

/// As many as there are before anything else.
std::vector<double> numbers_of(std::string_view text);

/// As loops that all wind one way: a strip for each piece, and a disc at each joint.
std::vector<Path> stroke_of(const std::vector<Path>& paths, double width, bool has_round_ends);

/// The pieces that a pattern of dashes and gaps leaves. Throws InputError if they are too many.
std::vector<Path> dashed(const std::vector<Path>& paths, const std::vector<double>& pattern);

}  // namespace wakelab::svg
