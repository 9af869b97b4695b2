#include "engine/pictures/markers.hpp"

#include <cmath>

namespace wakelab {
namespace {

using jobs::Release;

constexpr int wire_points = 256;
constexpr int half_streamline = 400;

constexpr auto releases =
    std::to_array<std::pair<Layer, Release>>({{Layer::smoke, Release::streak},
                                              {Layer::timelines, Release::row},
                                              {Layer::streaklines, Release::streak},
                                              {Layer::pathlines, Release::trail},
                                              {Layer::particles, Release::scatter}});

std::string stored_name(Release release) {
  return std::string(
      name_of(std::ranges::find(releases, release, &std::pair<Layer, Release>::second)->first));
}

bool wants(const Scene& scene, Release release) {
  return std::ranges::any_of(releases, [&](const auto& pair) {
    return pair.second == release && scene.shows(pair.first);
  });
}

/// `points` to a rake, or else its nozzles.
std::vector<jobs::Position> points_on(const std::vector<Rake>& rakes, std::optional<int> points) {
  std::vector<jobs::Position> places;
  for (const Rake& rake : rakes) {
    for (int n = 0; n < points.value_or(rake.count); ++n)
      places.push_back(place_of(rake.point(n, points.value_or(rake.count))));
  }
  return places;
}

/// Seen from the fluid, lines through the rake itself would end at once. These lie down the free
/// stream.
std::vector<jobs::Position> points_behind(const std::vector<Rake>& rakes, const Scene& scene) {
  std::vector<jobs::Position> places;
  const Vec3 way = scene.free_stream_direction();
  for (const Rake& rake : rakes) {
    for (int n = 0; n < rake.count; ++n) {
      const Vec3 along = way * glm::dot(glm::abs(way), scene.domain.size) * 0.92 * (n + 0.5) /
                         static_cast<double>(rake.count);
      places.push_back(place_of(glm::mix(rake.from, rake.to, n % 2 == 0 ? 0.4 : 0.6) + along));
    }
  }
  return places;
}

double longest_side(const Scene& scene) {
  return scene.domain.size[longest_axis(scene.domain.size)];
}

double crossing_time(const FlowView& flow) {
  return std::max(flow.spec().domain.size.x, flow.spec().domain.size.y) / flow.reference().speed;
}

}  // namespace

bool Markers::are_wanted(const Scene& scene) {
  return scene.shows(Layer::streamlines) ||
         std::ranges::any_of(releases, [&](const auto& pair) { return scene.shows(pair.first); });
}

Markers::ParticleSet Markers::wanted(const FlowView& flow, const Scene& scene,
                                     Release release) const {
  // Nothing sweeps markers out of a closed flow, most of which is slower than its reference speed.
  const double crossing = crossing_time(flow) * (scene.is_fed() ? 1 : 4);
  const bool flat = scene.dimension() == 2;
  switch (release) {
    case Release::streak:
      return {release, flat ? 1024 : 512, nozzles_.size(), 1.6 * crossing, flow.time()};
    case Release::row: return {release, 20, wires_.size(), 1.6 * crossing, flow.time()};
    case Release::trail: return {release, 384, nozzles_.size(), 1.6 * crossing, flow.time()};
    case Release::scatter: break;
  }
  return {release, 1, flat ? 2500U : 1200U, 0.6 * crossing, flow.time()};
}

void Markers::move(const FlowView& flow, const Scene& scene, const jobs::VelocityField& field,
                   const ParticleSet& set, jobs::Marker* to) {
  const Vec3 way = scene.free_stream_direction();
  queue_.run(jobs::MoveMarkers{field,
                               {set.release, set.slots, set.life, flow.time() - set.began},
                               set.is_new,
                               (set.release == Release::row ? wires_ : nozzles_).data(),
                               place_of(scene.frame_velocity()),
                               place_of(-glm::round(way) * flow.grid().bounds().high),
                               set.markers.data(),
                               to},
             static_cast<int64_t>(set.markers.size()));
}

void Markers::follow(const FlowView& flow, const Scene& scene, const jobs::VelocityField& field) {
  for (auto& [release, set] : sets_) {
    move(flow, scene, field, set, set.markers.data());
    set.is_new = false;
  }
  if (const std::vector<Rake> rakes = rakes_of(scene); rakes != rakes_) {
    rakes_ = rakes;
    nozzles_.upload(queue_, points_on(rakes, std::nullopt));
    wires_.upload(queue_, points_on(rakes, wire_points));
  }
  for (const auto& [layer, release] : releases) {
    ParticleSet set = wanted(flow, scene, release);
    const auto old = sets_.find(release);
    if (!wants(scene, release)) {
      sets_.erase(release);
    } else if (old == sets_.end() || old->second.sources != set.sources ||
               std::abs(std::log(old->second.life / set.life)) > 0.7) {
      set.markers = {queue_, set.sources * set.slots};
      sets_.insert_or_assign(release, set);
    }
  }
}

void Markers::save(PictureState& state) {
  for (auto& [release, set] : sets_) {
    state.put(stored_name(release), queue_, set.markers);
    Archive::to_write(state.numbers)(stored_name(release), set.life, set.began, set.is_new);
  }
}

void Markers::restore(const PictureState& state) {
  for (auto& [release, set] : sets_) {
    if (state.get(stored_name(release), queue_, set.markers))
      Archive::to_read(state.numbers)(stored_name(release), set.life, set.began, set.is_new);
  }
}

void Markers::plan(const Scene& scene, Frame& frame) const {
  const auto add = [&](Layer layer, size_t count, int length) {
    frame.strips.push_back(
        {layer, frame.add(count * length * sizeof(jobs::Vertex)), static_cast<int>(count), length});
  };
  if (scene.shows(Layer::streamlines))
    add(Layer::streamlines, nozzles_.size(), 2 * half_streamline + 2);
  for (const auto& [layer, release] : releases) {
    if (!scene.shows(layer)) continue;
    const ParticleSet& set = sets_.at(release);
    if (release == Release::row) {
      add(layer, rakes_.size() * set.slots, wire_points + 1);
    } else {
      add(layer, set.sources, release == Release::scatter ? 3 : set.slots + 1);
    }
  }
}

void Markers::draw(const FlowView& flow, const Scene& scene, const jobs::VelocityField& field,
                   const physics::Sample* still, const Strips& strips, physics::Sample* out) {
  auto* vertices = reinterpret_cast<jobs::Vertex*>(out + strips.offset);
  const double length = longest_side(scene);
  jobs::VelocityField seen = field;
  seen.frame_velocity = place_of(scene.frame_velocity());
  if (strips.layer == Layer::streamlines) {
    seen.before = seen.after = still;
    seen.seconds = 0;
    const double stride = (scene.is_fed() ? 1.6 : 3.2) * length / half_streamline;
    const bool is_swept = scene.frame_velocity() != Vec3(0);
    if (is_swept) swept_.upload(queue_, points_behind(rakes_, scene));
    queue_.run(jobs::TraceStreamlines{seen, (is_swept ? swept_ : nozzles_).data(), half_streamline,
                                      static_cast<float>(stride),
                                      static_cast<float>(1e-4 * flow.reference().speed), vertices},
               2L * strips.count);
    return;
  }
  const ParticleSet& set = sets_.at(
      std::ranges::find(releases, strips.layer, &std::pair<Layer, Release>::first)->second);
  if (scratch_.size() < set.markers.size()) scratch_ = {queue_, set.markers.size()};
  move(flow, scene, field, set, scratch_.data());
  const bool is_row = set.release == Release::row;
  queue_.run(
      jobs::JoinMarkers{seen,
                        {set.release, set.slots, set.life, flow.time() - set.began},
                        strips.length,
                        static_cast<float>(length * (is_row ? 0.008 : 2.4 / set.slots)),
                        static_cast<float>(length * (set.release == Release::trail ? 0.08 : 0.025)),
                        static_cast<float>(crossing_time(flow) / 70),
                        scratch_.data(),
                        vertices},
      strips.vertices());
}

}  // namespace wakelab
