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
    for_each_edge(box, [&](const Vec3& from, const Vec3& to) {
      page.list.AddLine(im(page.place(from) - 0.5), im(page.place(to) - 0.5), ink, em(0.07F));
      for (const Vec2& at : {page.place(from), page.place(to)}) {
        if (at.x + at.y < corner.x + corner.y) corner = at;
      }
    });
    if (block.level != 0)
      draw_text(page.list, corner + Vec2(em(0.25F), em(0.1F)), Vec2(0), ink,
                block.level > 0 ? fmt::format("1/{}", 1 << block.level)
                                : fmt::format("x{}", 1 << -block.level));
  }
}

}  // namespace wakelab
