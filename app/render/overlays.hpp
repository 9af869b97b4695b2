// What is written over a picture. It is all sized by the current font.
#pragma once

#include "app/render/page.hpp"
#include "app/render/plot.hpp"
#include "app/render/subject.hpp"
#include "engine/instruments/report.hpp"

namespace wakelab {

/// Those that the scene asks for, but for the cursor and the plots. `report` may be null.
void draw_overlays(Page& page, const Subject& subject, const Report* report);

/// The colour bars and the key to the lines.
void draw_legends(Page& page, const Subject& subject);
void draw_forces(Page& page, const Subject& subject);
void draw_levels(const Page& page, const Subject& subject);
void draw_jets(const Page& page, const Subject& subject);
/// The springs, dampers and hinges of the free bodies.
void draw_mounts(const Page& page, const Subject& subject);
void draw_cursor(const Page& page, const Vec3& at);

/// With as many digits as tell values on this scale apart.
std::string value_text(double value, const ColourScale& scale);

}  // namespace wakelab
