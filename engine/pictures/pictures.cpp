#include "engine/pictures/pictures.hpp"

#include "engine/analysis/statistics.hpp"
#include "engine/pictures/dye.hpp"
#include "engine/pictures/markers.hpp"
#include "engine/pictures/means.hpp"
#include "engine/pictures/near_walls.hpp"
#include "engine/pictures/planes.hpp"
#include "engine/pictures/snapshots.hpp"
#include "engine/pictures/volumes.hpp"

namespace wakelab {
namespace {

bool has_dye(const Scene& scene) { return scene.shows(Layer::dye) && !scene.dyes.empty(); }

bool need_snapshots(const Scene& scene) {
  return Markers::are_wanted(scene) || has_dye(scene) || scene.view.average ||
         scene.shows(Layer::volume) || scene.shows(Layer::vortices);
}

template <class Part, class... Arguments>
void keep_if(bool wanted, std::optional<Part>& part, Arguments&... arguments) {
  if (!wanted) part.reset();
  if (wanted && !part) part.emplace(arguments...);
}

/// The numbers that go with a picture.
void describe_flow(const FlowView& flow, Frame& frame) {
  const Units& units = flow.units();
  const physics::Reduction& all = flow.reduction();
  frame.time = flow.time();
  frame.density = units.density;
  frame.sound_speed = physics::sound_speed * units.speed();
  frame.peak_speed = flow.peak_speed();
  const AmbientPressure ambient = flow.ambient_pressure();
  const Box domain = flow.grid().bounds();
  frame.pressure_level = ambient.level;
  frame.pressure_rms =
      std::hypot(std::sqrt(all.density_squared_sum / std::max(all.cells, 1.0)) * units.pressure(),
                 ambient.at(domain.centre()) - ambient.level,
                 glm::length(ambient.gradient * domain.size()) / std::sqrt(12));
  if (flow.spec().heat) frame.temperatures = flow.temperature_range();
  frame.blocks = flow.blocks();
  frame.bodies = flow.placements();
  for (size_t n = 0; const BodyGroup& group : flow.obstacles().groups()) {
    const Series& series = flow.monitors().bodies()[n++];
    const auto value = [&](size_t channel) {
      return frame.averaged_for > 0
                 ? statistics_of(series.signal(channel, frame.time - *frame.averaged_for)).mean
                 : series.last()[channel];
    };
    const size_t first = group.members[0];
    Vec3 shift = frame.bodies[first].at - flow.obstacles().all()[first].body.at;
    shift += flow.obstacles().images().shift_home(group.centre + shift);
    frame.forces.push_back(
        {group.centre + shift, group.bounds + shift, {value(cd), value(cl), value(cs)}});
  }
}

}  // namespace

struct Pictures::Parts {
  Snapshots snapshots;
  Markers markers;
  std::optional<DyeField> dye = {};
  std::optional<Means> means = {};
  std::optional<Means> thermal_means = {};
  bool has_history = false;
  DeviceBuffer<physics::Sample> out = {};
};

Pictures::Pictures() = default;
Pictures::~Pictures() = default;

bool Pictures::differ(const Scene& before, const Scene& after) {
  const auto parts = [](const Scene& scene) {
    const View& view = scene.view;
    return std::tie(scene.rakes, scene.dyes, scene.sides, scene.heat, view.layers, view.mode,
                    view.average, view.frame);
  };
  return parts(before) != parts(after);
}

void Pictures::follow(const FlowView& flow, const Scene& scene) {
  if (!limits_ || !need_snapshots(scene)) return clear();
  if (!queue_)
    queue_ = flow.device().backend->make_job_queue(flow.device(), "engine/pictures/jobs/list.hpp");
  using enum Snapshots::Detail;
  const auto detail = flow.device().is_gpu && scene.shows(Layer::vortices) ? every_cell : cheap;
  if (parts_ && parts_->snapshots.fall_short_of(detail)) {
    const PictureState kept = state();
    clear();
    follow(flow, scene);
    return restore(kept, scene, flow.time());
  }
  if (!parts_)
    parts_ = std::make_unique<Parts>(
        Parts{{*queue_, flow, scene.dimension() == 3 ? limits_->volume : limits_->flat, detail},
              Markers(*queue_)});
  jobs::VelocityField field = parts_->snapshots.look(flow);
  if (!parts_->has_history) field.seconds = 0;
  keep_if(has_dye(scene), parts_->dye, *queue_, field.grid, limits_->flat);
  keep_if(scene.view.average, parts_->means, *queue_, field.grid);
  keep_if(scene.view.average && flow.spec().heat, parts_->thermal_means, *queue_, field.grid,
          "thermal_");
  parts_->markers.follow(flow, scene, field);
  if (parts_->dye) parts_->dye->follow(flow, scene, field);
  if (parts_->means) parts_->means->follow(flow, scene, field);
  if (parts_->thermal_means) {
    field.after = parts_->snapshots.look_at_heat(flow);
    parts_->thermal_means->follow(flow, scene, field);
  }
  parts_->snapshots.keep();
  parts_->has_history = parts_->dye || parts_->means || parts_->markers.any_float();
}

bool Pictures::is_due(int64_t control) const {
  return parts_ && parts_->has_history && control % parts_->snapshots.controls() == 0;
}

PictureState Pictures::state() const {
  PictureState state;
  if (!parts_) return state;
  parts_->markers.save(state);
  if (parts_->dye) parts_->dye->save(state);
  if (parts_->means) parts_->means->save(state);
  if (parts_->thermal_means) parts_->thermal_means->save(state);
  return state;
}

void Pictures::restore(const PictureState& state, const Scene& scene, double time) {
  if (!parts_) return;
  parts_->markers.restore(state);
  if (parts_->dye) parts_->dye->restore(state, scene, time);
  if (parts_->means) parts_->means->restore(state);
  if (parts_->thermal_means) parts_->thermal_means->restore(state);
}

void Pictures::clear() { parts_.reset(); }

Frame Pictures::plan(const FlowView& flow, const Scene& scene, const SliceView& view) const {
  Frame frame;
  if (parts_ && parts_->means) frame.averaged_for = parts_->means->seconds();
  describe_flow(flow, frame);
  const jobs::SampleGrid* means = frame.averaged_for ? &parts_->snapshots.grid() : nullptr;
  plan_planes(flow, scene, view, means, frame);
  plan_near_walls(flow, scene, means, frame);
  if (!parts_) return frame;
  parts_->markers.plan(scene, frame);
  if (parts_->dye) parts_->dye->plan(frame);
  plan_volumes(flow, scene, parts_->snapshots.grid(), frame);
  return frame;
}

bool Pictures::draw(const FlowView& flow, const Scene& scene, const Frame& frame,
                    const DisplayTarget& target) {
  if (!target.memory.is_host() && target.memory != flow.device().memory()) return false;
  size_t drawn = 0;
  for (const Plane& plane : frame.averaged_for ? std::vector<Plane>() : frame.sampled()) {
    if (!flow.sample(plane.first, plane.stride, plane.size, target.from(plane.offset),
                     plane.is_thermal ? Scalar::temperature : Scalar::pressure))
      return false;
    drawn += plane.count();
  }
  if (drawn == frame.samples) return true;

  // Memory that OpenGL has mapped for the host may be very slow to read, as some jobs do.
  Parts& parts = *parts_;
  const bool is_direct = !target.memory.is_host() && target.memory == queue_->memory();
  if (!is_direct && parts.out.size() < frame.samples) parts.out = {*queue_, frame.samples};
  physics::Sample* out = is_direct ? target.samples() : parts.out.data();
  const jobs::VelocityField field = parts.snapshots.look(flow);
  const physics::Sample* still = parts.means ? parts.means->samples() : field.after;
  for (const Plane& plane : frame.sampled()) {
    if (auto& means = plane.is_thermal ? parts.thermal_means : parts.means) means->draw(plane, out);
  }
  for (const Strips& strips : frame.strips)
    parts.markers.draw(flow, scene, field, still, strips, out);
  if (parts.dye && frame.dye) parts.dye->draw(field, *frame.dye, out);
  const physics::Sample* heat = !frame.temperature    ? nullptr
                                : parts.thermal_means ? parts.thermal_means->samples()
                                                      : parts.snapshots.look_at_heat(flow);
  draw_volumes(*queue_, flow, scene, field.grid, still, heat,
               parts.means ? parts.means->sizes() : nullptr, frame, out);
  if (!is_direct) queue_->deliver(target.from(drawn), {out + drawn, frame.samples - drawn});
  queue_->wait();
  return true;
}

}  // namespace wakelab
