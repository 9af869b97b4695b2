// A scene's instruments. Each kind has a file.
#pragma once

#include "engine/instruments/reading.hpp"
#include "engine/instruments/sampler.hpp"

namespace wakelab {

/// What is in a control volume, and what passes its faces in a second. Each is a momentum, then a
/// mass.
struct Balance {
  double time = 0;
  glm::dvec4 held{0};
  std::array<glm::dvec4, 6> carried{};  // in, through each side
  glm::dvec4 pressure{0};
  glm::dvec4 friction{0};
  glm::dvec4 body_force{0};
  Box box;
  // With heat, above the ambient temperature: in joules, and in watts that leave.
  double heat_held = 0;
  double heat_carried = 0;
  double heat_conducted = 0;
};

Balance balance_of(Sampler& flow, const Instrument& volume);

void read_line(Sampler& flow, const Instrument& line, Reading& reading);
void read_surface(Sampler& flow, const Instrument& surface, Reading& reading);
void read_duct(Sampler& flow, const Instrument& duct, Reading& reading);
void read_loop(Sampler& flow, const Instrument& loop, Reading& reading);
void read_streamline(Sampler& flow, const Instrument& streamline, Reading& reading);
/// `before` is from a step or two earlier.
void read_volume(Sampler& flow, const Instrument& volume, const Balance* before, Reading& reading);

/// A control volume needs to see the flow twice, to tell what it stores.
class Instruments {
 public:
  static constexpr int lead = 2;  // steps between `prepare` and `read`

  static bool need_preparing(const Scene& scene) {
    return std::ranges::count(scene.instruments, InstrumentKind::volume, &Instrument::kind) > 0;
  }
  void prepare(const FlowView& view, const Scene& scene);
  [[nodiscard]] std::vector<Reading> read(const FlowView& view, const Scene& scene) const;

 private:
  std::vector<std::pair<Instrument, Balance>> prepared_;
  int64_t step_ = 0;
};

}  // namespace wakelab
