#include "engine/analysis/heat_monitors.hpp"

#include <algorithm>
#include <array>

#include "engine/analysis/quantities.hpp"

namespace wakelab {

void HeatMonitors::retarget(const Setup& setup) {
  scales_ = setup.reference.heat;
  if (!scales_) {
    *this = {};
    return;
  }
  sides_.resize(std::min<size_t>(sides_.size(), 2UL * setup.spec.dimension()), {"", 0});
  while (std::ssize(sides_) < 2L * setup.spec.dimension())
    sides_.emplace_back(std::string(side_names[sides_.size()]), heat_quantities.size());
  match_series(bodies_, setup.obstacles.groups(), heat_quantities.size());
  has_flux_.clear();
  for (const Side& side : setup.spec.sides) has_flux_.push_back(side.thermal.heat_flux.has_value());
  for (const BodyGroup& group : setup.obstacles.groups()) {
    has_flux_.push_back(std::ranges::any_of(group.members, [&](size_t member) {
      return setup.obstacles.all()[member].body.thermal.heat_flux.has_value();
    }));
  }
}

/// Nu = q L / (k dT), with the mean flux q over the surface that is not insulated. Where there is a
/// heat flux, dT is that surface's own excess. So it is if the case sets no other difference.
void HeatMonitors::take(double time, const Units& units, std::span<const Accumulator> sums,
                        int steps_per_sample) {
  if (!scales_) return;
  const HeatScales& scales = *scales_;
  const double watts = units.heat_flow(scales.conductivity);
  const auto add = [&](Series& series, size_t owner) {
    const Accumulator& own = sums[owner];
    const double area = own[physics::heated_area_at];
    const double excess = area > 0 ? units.kelvin * own[physics::wall_temperature_at] / area : 0;
    const double difference =
        has_flux_[owner] || scales.difference == 0 ? excess : scales.difference;
    const double heat = watts * own[physics::heat_at];
    const double per_nusselt =
        scales.conductivity * difference / scales.length * area * units.area();
    series.add(time,
               std::array{heat, per_nusselt != 0 ? heat / per_nusselt : 0,
                          heat - watts * own[physics::heat_to_solids_at]},
               steps_per_sample);
  };
  for (size_t side = 0; side < sides_.size(); ++side) add(sides_[side], side);
  for (size_t b = 0; b < bodies_.size(); ++b) add(bodies_[b], physics::first_body_accumulator + b);
}

void HeatMonitors::take_reduction(double time, const physics::Reduction& reduction,
                                  const Units& units) {
  if (scales_)
    warmth_.add(
        time, std::array{units.kelvin * reduction.temperature_sum / std::max(reduction.cells, 1.0)},
        1);
}

void HeatMonitors::keep_only_recent() {
  warmth_.keep_only_recent();
  for (auto* group : {&sides_, &bodies_}) std::ranges::for_each(*group, &Series::keep_only_recent);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): every part takes its archive so.
void HeatMonitors::serialize(Archive archive) {
  if (!scales_) return;
  for (Series& side : sides_) side.serialize(archive.under(side.name()));
  for (size_t n = 0; n < bodies_.size(); ++n)
    bodies_[n].serialize(archive.under("body" + std::to_string(n)));
  warmth_.serialize(archive.under("warmth"));
}

}  // namespace wakelab
