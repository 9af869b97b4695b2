// The outlines of the blocks, each with the size of its cells.
#include <fmt/format.h>

#include "app/render/overlays.hpp"

namespace wakelab {

void draw_levels(const Page& page, const Subject& subject) {
  const ImU32 ink = im(subject.look_on_field().ink, 0.55);
  for (const Block& block : subject.frame.blocks) {
    Box box = block.bounds();
    if (page.camera.is_orbit) {
      if (block.level <= 0) continue;  // the camera is inside the surroundings
    } else {
      if (subject.scene.slice() < box.low.z || subject.scene.slice() > box.high.z) continue;
      box.low.z = box.high.z = subject.scene.slice();
    }
    Vec2 corner(infinity);  // at the top left of the page
    CellBox{Cell(0), {2, 2, page.camera.is_orbit ? 2 : 1}}.for_each([&](const Cell& end) {
      const Vec3 from = glm::mix(box.low, box.high, Vec3(end));
      for (int axis = 0; axis < 3; ++axis) {
        Vec3 to = from;
        to[axis] = box.high[axis];
        if (to != from)
          page.list.AddLine(im(page.place(from) - 0.5), im(page.place(to) - 0.5), ink, em(0.07F));
      }
      if (const Vec2 at = page.place(from); at.x + at.y < corner.x + corner.y) corner = at;
    });
    if (block.level != 0)
      draw_text(page.list, corner + Vec2(em(0.25F), em(0.1F)), Vec2(0), ink,
                block.level > 0 ? fmt::format("1/{}", 1 << block.level)
                                : fmt::format("x{}", 1 << -block.level));
  }
}

}  // namespace wakelab
