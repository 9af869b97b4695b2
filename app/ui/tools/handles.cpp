#include "app/ui/tools/handles.hpp"

#include <fmt/format.h>

#include "engine/setup/shaping.hpp"

namespace wakelab {
namespace {

using Move = std::function<void(const Pointer&)>;

/// A little outside the bodies, and in a flat picture on the slice.
Box frame_around(const Selection& selection, const Camera& camera) {
  Box frame = selection.bounds.grown(em(0.6F) * camera.pixel);
  if (!camera.is_orbit) frame.low.z = frame.high.z = camera.plane.place;
  return frame;
}

/// How much of an axis's length the camera sees.
double seen_share(const Camera& camera, int axis) {
  return std::hypot(camera.right[axis], camera.up[axis]);
}

/// The place along a handle's axis that the pointer is nearest to.
double slide_of(const Handle& handle, const Pointer& pointer) {
  const Camera& camera = pointer.camera;
  if (!camera.is_orbit) return pointer.world()[handle.axis];
  const Vec3 ray = camera.ray(pointer.point);
  const Vec3 arm = camera.eye - handle.at;
  const double cosine = ray[handle.axis];
  return rounded(handle.at[handle.axis] + (arm[handle.axis] - cosine * glm::dot(arm, ray)) /
                                              std::max(1 - cosine * cosine, 0.02),
                 camera.pixel, 2);
}

Move moving(Scene& scene, const Selection& held, const Handle& handle, const Pointer& first) {
  return [&scene, held, handle, start = slide_of(handle, first)](const Pointer& pointer) {
    const double middle = held.bounds.centre()[handle.axis];
    const double by = std::clamp(slide_of(handle, pointer) - start, -middle,
                                 scene.domain.size[handle.axis] - middle);
    held.shift(scene, by * inward_normal(2 * handle.axis), pointer.ems(0.3F));
  };
}

Move stretching(Scene& scene, const Selection& held, const Handle& handle, const Pointer& first) {
  return [&scene, held, handle, start = slide_of(handle, first)](const Pointer& pointer) {
    const int axis = handle.axis;
    const Box& bounds = held.bounds;
    const Vec3 fixed = pointer.shift ? bounds.centre() : handle.is_low ? bounds.high : bounds.low;
    const double arm = (handle.is_low ? bounds.low : bounds.high)[axis] - fixed[axis];
    const double factor =
        arm == 0 ? 1 : std::max(0.02, 1 + (slide_of(handle, pointer) - start) / arm);
    held.change(scene, [&](Body& body) {
      if (factor != 1) stretch(body, axis, fixed, rounded(factor, 1, 3), pointer.camera.domain);
    });
  };
}

Move scaling(Scene& scene, const Selection& held, const Pointer& first) {
  Vec3 pivot = held.pivot;
  if (held.bounds.low.y == 0 && scene.sides[2].kind == SideKind::wall) pivot.y = 0;
  const Vec2 middle = first.camera.to_picture(pivot);
  return [&scene, held, pivot, middle, start = first.point - middle](const Pointer& pointer) {
    const double factor =
        std::max(0.05, glm::dot(pointer.point - middle, start) / glm::dot(start, start));
    held.change(scene, [&](Body& body) {
      scale_about(
          body, pivot,
          pointer.shift ? std::max(0.25, std::round(4 * factor) / 4) : rounded(factor, 1, 3));
    });
  };
}

Move turning(Scene& scene, const Selection& held, const Handle& handle, const Pointer& first) {
  const WorkPlane plane{handle.axis, held.pivot[handle.axis]};
  const auto arm_to = [plane, pivot = held.pivot](Pointer pointer) {
    pointer.camera.plane = plane;
    return plane.to_local(pointer.camera.to_world(pointer.point)) - plane.to_local(pivot);
  };
  // About its own axis, it is the body's angle that comes out round.
  const double before = held.bodies[0].axis == plane.normal() ? held.bodies[0].angle : 0;
  return [&scene, held, plane, arm_to, before, start = arm_to(first)](const Pointer& pointer) {
    const Vec2 arm = arm_to(pointer);
    const double step = pointer.shift ? 15 : pointer.camera.is_orbit ? 1 : 0.1;
    const double angle = before - glm::degrees(std::atan2(cross(start, arm), glm::dot(start, arm)));
    held.change(scene, [&](Body& body) {
      turn_about(body, {held.pivot, plane.normal()}, std::round(angle / step) * step - before);
      body.angle = rounded(body.angle, 1, 9);
    });
  };
}

}  // namespace

std::string Handle::name() const {
  const char letter = "xyz"[axis];
  switch (kind) {
    case Kind::stretch: return fmt::format("Stretch {}{}", is_low ? '-' : '+', letter);
    case Kind::turn: return fmt::format("Turn about {}", letter);
    case Kind::move: return fmt::format("Move along {}", letter);
    case Kind::scale: break;
  }
  return "Scale";
}

std::vector<Handle> handles_of(const Selection& selection, const Camera& camera) {
  using enum Handle::Kind;
  const Box frame = frame_around(selection, camera);
  const double unit = em() * camera.pixel;
  std::vector<Handle> handles;
  for (const Vec2& corner : {Vec2(1, 0), Vec2(0, 0), Vec2(0, 1), Vec2(1, 1)}) {
    if (handles.empty() || !camera.is_orbit)
      handles.push_back({scale, glm::mix(frame.low, frame.high, Vec3(corner, 1))});
  }
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 way = inward_normal(2 * axis);
    const Vec3 half = way * frame.size() / 2.0;
    const double seen = seen_share(camera, axis);
    // In a flat picture, a small frame has no room between its corners.
    if (seen > 0.3 && (camera.is_orbit || frame.size()[1 - axis] > 2.4 * unit)) {
      handles.push_back({stretch, frame.centre() + half, axis});
      handles.push_back({stretch, frame.centre() - half, axis, true});
    }
    if (seen > 0.3 && camera.is_orbit)
      handles.push_back({move, frame.centre() + half + 2.2 * unit / seen * way, axis});
    if (seen > 0.97) continue;
    // In 3D the knobs stand off the frame's edges, clear of the arrows.
    const Vec3 aside =
        camera.is_orbit ? Vec3(-1, 1, axis == 0 ? 1 : -1) * (1.0 - way) : Vec3(0, 1, 0);
    handles.push_back(
        {turn, frame.centre() + aside * (frame.size() / 2.0 + (camera.is_orbit ? 1.2 : 1.5) * unit),
         axis});
  }
  return handles;
}

void draw_handles(const Page& page, const Selection& selection) {
  const Camera& camera = page.camera;
  const Box frame = frame_around(selection, camera);
  for_each_edge(frame, [&](const Vec3& from, const Vec3& to) {
    page.list.AddLine(im(page.place(from)), im(page.place(to)), im(page.look.accents[1], 0.6),
                      em(0.07F));
  });
  for (const Handle& handle : handles_of(selection, camera)) {
    const Vec2 at = page.place(handle.at);
    const ImU32 edge = im(page.look.surround, 0.8);
    const bool has_axis = camera.is_orbit && handle.kind != Handle::Kind::scale;
    const ImU32 colour = im(page.look.accents[has_axis ? std::array{0, 2, 1}[handle.axis] : 1], 1);
    if (handle.kind == Handle::Kind::move) {
      Vec3 foot = handle.at;
      foot[handle.axis] = frame.high[handle.axis];
      page.arrow(page.place(foot), glm::mix(page.place(foot), at, 1.2), colour, em(0.2F));
    } else if (handle.kind == Handle::Kind::turn) {
      for (int degrees = -24; degrees <= 24; degrees += 4) {
        const Pose turn{frame.centre(), 1.0 * degrees, inward_normal(2 * handle.axis)};
        page.list.PathLineTo(im(page.place(
            axial_frame(turn).to_world(axial_frame({turn.at, 0, turn.axis}).to_local(handle.at)))));
      }
      page.list.PathStroke(colour, 0, em(0.1F));
      page.list.AddCircleFilled(im(at), em(0.42F), edge);
      page.list.AddCircleFilled(im(at), em(0.34F), colour);
    } else {
      const double half = em(handle.kind == Handle::Kind::scale ? 0.26F : 0.2F);
      page.list.AddRectFilled(im(at - 1.4 * half), im(at + 1.4 * half), edge);
      page.list.AddRectFilled(im(at - half), im(at + half), colour);
    }
  }
}

std::optional<Drag> drag_handle(const Grip& grip) {
  std::optional<Selection> held = selection_of(grip.workspace, grip.settings.selected_body);
  if (!held) return std::nullopt;
  const Pointer& pointer = grip.pointer;
  const auto gap_to = [&](const Handle& handle) {
    return glm::distance(pointer.camera.to_picture(handle.at), pointer.point);
  };
  const Handle handle = std::ranges::min(handles_of(*held, pointer.camera), {}, gap_to);
  if (gap_to(handle) > em(0.55F)) return std::nullopt;
  if (held->bodies.size() == 1) {
    recentre(held->bodies[0]);
    held->pivot = held->bodies[0].at;
  }
  Scene& scene = grip.workspace.scene;
  switch (handle.kind) {
    case Handle::Kind::move: return Drag{moving(scene, *held, handle, pointer)};
    case Handle::Kind::stretch: return Drag{stretching(scene, *held, handle, pointer)};
    case Handle::Kind::turn: return Drag{turning(scene, *held, handle, pointer)};
    case Handle::Kind::scale: break;
  }
  return Drag{scaling(scene, *held, pointer)};
}

}  // namespace wakelab
