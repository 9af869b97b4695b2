#pragma once

#include <map>

#include "engine/pictures/jobs/markers.hpp"
#include "engine/pictures/picture_state.hpp"

namespace wakelab {

/// Smoke, particles and the lines that start at the rakes.
class Markers {
 public:
  explicit Markers(JobQueue& queue) : queue_(queue) {}

  static bool are_wanted(const Scene& scene);

  /// Moves them through the interval, then starts and ends the kinds that the scene asks for.
  void follow(const FlowView& flow, const Scene& scene, const jobs::VelocityField& field);
  [[nodiscard]] bool any_float() const { return !sets_.empty(); }
  void save(PictureState& state);
  void restore(const PictureState& state);

  void plan(const Scene& scene, Frame& frame) const;

  /// Writes them as they are at the end of `field`, and leaves them as they were. Streamlines
  /// follow `still`.
  void draw(const FlowView& flow, const Scene& scene, const jobs::VelocityField& field,
            const physics::Sample* still, const Strips& strips, physics::Sample* out);

 private:
  struct ParticleSet {
    jobs::Release release;
    int slots;
    size_t sources;
    double life;
    double began;
    bool is_new = true;
    DeviceBuffer<jobs::Marker> markers = {};
  };

  void move(const FlowView& flow, const Scene& scene, const jobs::VelocityField& field,
            const ParticleSet& set, jobs::Marker* to);
  [[nodiscard]] ParticleSet wanted(const FlowView& flow, const Scene& scene,
                                   jobs::Release release) const;

  JobQueue& queue_;
  std::map<jobs::Release, ParticleSet> sets_;
  std::vector<Rake> rakes_;
  DeviceBuffer<jobs::Position> nozzles_;
  DeviceBuffer<jobs::Position> wires_;  // the points that timelines start from
  DeviceBuffer<jobs::Position> swept_;
  DeviceBuffer<jobs::Marker> scratch_;
};

}  // namespace wakelab
