#include "engine/pictures/planes.hpp"

namespace wakelab {
namespace {

int layer_at(double place, double low, double spacing, int layers) {
  return static_cast<int>(std::clamp((place - low) / spacing, 0.0, layers - 1.0));
}

Plane plane_of_cells(const Grid& grid, int axis, double place, const SliceView& view) {
  // A whole plane that is cheap to send stays right while the camera moves.
  constexpr int64_t cheap = 1 << 19;
  constexpr int widest_texture = 8192;
  CellBox cells = grid.cells();
  cells.low[axis] = 0;
  cells.high[axis] = 1;
  int stride = 1;
  if (cells.count() > cheap) {
    stride = static_cast<int>(std::clamp(view.pixel / grid.spacing, 1.0, grid.size.y / 2.0));
    const CellBox visible =
        grid.cells_near({Vec3(view.area.low, -infinity), Vec3(view.area.high, infinity)},
                        16.0 * stride) &
        cells;
    if (axis == 2) cells = visible.empty() ? CellBox{Cell(0), {2, 2, 1}} : visible;
  }
  const auto size = [&] { return (cells.high - 1) / stride - cells.low / stride + 1; };
  while (size()[longest_axis(size())] > widest_texture) ++stride;

  Cell first = cells.low / stride * stride;
  first[axis] = layer_at(place, 0, grid.spacing, grid.size[axis]);
  const Vec3 low = grid.position(Vec3(first) - stride / 2.0);
  return {axis, 0, size(), {low, low + Vec3(size()) * (stride * grid.spacing)}, first, stride};
}

Plane plane_of_means(const jobs::SampleGrid& grid, int axis, double place) {
  Plane plane{axis, 0, size_of(grid), box_of(grid)};
  plane.first[axis] = layer_at(place, plane.box.low[axis], grid.spacing, plane.size[axis]);
  plane.size[axis] = 1;
  return plane;
}

}  // namespace

void plan_planes(const FlowView& flow, const Scene& scene, const SliceView& view,
                 const jobs::SampleGrid* means, Frame& frame) {
  if (scene.is_orbited() && !scene.shows(Layer::slice)) return;
  const std::array places{scene.view.slice_x, scene.view.slice_y, std::optional(scene.slice())};
  for (int axis = 2; axis >= (scene.is_orbited() ? 0 : 2); --axis) {
    if (!places[axis] || (axis == 2 && scene.is_orbited() && !scene.view.slice_z)) continue;
    Plane plane = means != nullptr ? plane_of_means(*means, axis, *places[axis])
                                   : plane_of_cells(flow.finest_grid(), axis, *places[axis], view);
    plane.box.low[axis] = plane.box.high[axis] = *places[axis];
    frame.place(plane);
    frame.planes.push_back(plane);
  }
  if (!flow.spec().heat || (!is_thermal(scene.view.field) && !scene.shows(Layer::isotherms)))
    return;
  frame.thermal_planes = frame.planes;
  for (Plane& plane : frame.thermal_planes) {
    plane.is_thermal = true;
    frame.place(plane);
  }
}

}  // namespace wakelab
