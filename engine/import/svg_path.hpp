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

}  // namespace wakelab::svg
