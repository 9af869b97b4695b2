#include "app/render/colour_scale.hpp"

#include <cmath>

#include "app/render/palette.hpp"

namespace wakelab {
namespace {

/// The next of 1, 1.5, 2, 3, 4, 6 and 8 times a power of ten.
double round_up(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  for (const double step : {1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0}) {
    if (step * decade >= value * (1 - 1e-6)) return step * decade;
  }
  return 10 * decade;
}

void follow(double& limit, double wanted) {
  if (wanted > 1.15 * limit || wanted < 0.55 * limit) limit = round_up(wanted);
}

Colormap usual_map(Field field, Background background, bool has_cold) {
  if (field == Field::schlieren) return Colormap::grey;
  if (field == Field::temperature && !has_cold && background == Background::dark)
    return Colormap::ember;
  if (field == Field::speed) return Colormap::aurora;
  if (field == Field::total_pressure) return Colormap::ember;
  return background == Background::dark ? Colormap::dusk : Colormap::paper;
}

}  // namespace

std::string_view label_of(Field field) {
  switch (field) {
    case Field::speed: return "Speed";
    case Field::velocity_x: return "Velocity in x";
    case Field::velocity_y: return "Velocity in y";
    case Field::velocity_z: return "Velocity in z";
    case Field::pressure: return "Pressure";
    case Field::density: return "Density";
    case Field::vorticity: return "Vorticity";
    case Field::total_pressure: return "Total pressure";
    case Field::temperature: return "Temperature";
    case Field::schlieren: return "Schlieren";
    case Field::none: break;
  }
  return "None";
}

std::string_view unit_of(Field field) {
  switch (field) {
    case Field::pressure:
    case Field::total_pressure: return "Pa";
    case Field::density: return "kg/m³";
    case Field::vorticity: return "/s";
    case Field::temperature: return "°C";
    case Field::schlieren: return "K/m";
    default: return "m/s";
  }
}

Vec2 ColourScale::palette_ends() const {
  const Vec2 ends = range - zero;
  return is_diverging(map) ? Vec2(-1, 1) * std::max(std::abs(ends.x), std::abs(ends.y)) : ends;
}

/// What the scene sets is kept exactly. Only a heat flux, or heat that is left over, goes beyond
/// it.
void AutoRange::follow_heat(const HeatScales& heat, const Frame& frame) {
  const Vec2 outwards(-1, 1);
  const Vec2 set = glm::max(outwards * (Vec2(heat.coldest, heat.hottest) - heat.ambient), 0.0);
  const Vec2 found = outwards * (frame.temperatures - heat.ambient);
  for (const int end : {0, 1}) {
    found[end] > set[end] + 0.05 * std::max(found.x + found.y, 1e-9)
        ? follow(warmth_[end], 0.8 * found[end])
        : void(warmth_[end] = set[end]);
  }
  if (warmth_ == Vec2(0)) warmth_.y = 1;
}

Vec2 AutoRange::range_of(Field field, const Reference& reference, const Frame& frame) const {
  const Vec2 both_ways(-1, 1);
  const HeatScales heat = reference.heat.value_or(HeatScales());
  switch (field) {
    case Field::temperature: return heat.ambient + both_ways * warmth_;
    case Field::schlieren: {
      // Over about the thickness of a laminar thermal layer.
      const double peclet = reference.speed * length_ / heat.diffusivity;
      return {0, round_up((warmth_.x + warmth_.y) / length_ *
                          std::clamp(0.3 * std::sqrt(peclet), 2.0, 10.0))};
    }
    case Field::velocity_x: return both_ways * speed_;
    case Field::velocity_y:
    case Field::velocity_z: return both_ways * round_up(0.6 * speed_);
    case Field::pressure: return frame.pressure_level + both_ways * pressure_;
    case Field::total_pressure: return frame.pressure_level + Vec2(-0.5, 1.5) * pressure_;
    case Field::density:
      return frame.density +
             both_ways * round_up(pressure_ / (frame.sound_speed * frame.sound_speed));
    case Field::vorticity: break;
    default: return {0, speed_};
  }
  // Shear layers grow thinner with the Reynolds number, until the grid limits them.
  const double sharpness =
      std::clamp(std::pow(reference.speed * length_ / reference.viscosity / 100, 0.4), 1.0, 5.0);
  return both_ways * round_up(2.4 * sharpness * reference.speed / length_);
}

Scales AutoRange::update(const Scene& scene, const Reference& reference, const Frame& frame) {
  if (!is_frozen || speed_ == 0) {
    follow(speed_, std::max(scene.is_fed() ? 1.45 * reference.speed : reference.speed,
                            frame.peak_speed - glm::length(scene.frame_velocity())));
    follow(pressure_, std::max(1.3 * reference.dynamic_pressure(), 2 * frame.pressure_rms));
  }
  if (reference.heat && (!is_frozen || warmth_ == Vec2(0))) follow_heat(*reference.heat, frame);
  const View& view = scene.view;
  const auto scale_of = [&](Field field) {
    const bool is_chosen = field == view.field;
    return ColourScale{field,
                       is_chosen && view.colormap != Colormap::automatic
                           ? view.colormap
                           : usual_map(field, view.background, warmth_.x > 0),
                       is_chosen && view.range ? *view.range : range_of(field, reference, frame),
                       field == Field::density       ? frame.density
                       : field == Field::temperature ? scene.heat.value_or(Heat{}).temperature
                       : unit_of(field) == "Pa"      ? frame.pressure_level
                                                     : 0};
  };
  Scales scales{scale_of(view.field), scale_of(Field::speed), scale_of(Field::speed)};
  if (scene.heat) scales.temperature = scale_of(Field::temperature);
  if (view.volume == Haze::temperature) scales.haze = scales.temperature;
  if (view.volume == Haze::vorticity) {
    const Vec2 range = scale_of(Field::vorticity).range;
    scales.haze = {Field::vorticity, Colormap::ember, {0, std::max(-range.x, range.y)}};
  }
  // On the dark map, a body would be black wherever the pressure is the stream's.
  scales.surface = scale_of(Field::pressure);
  if (scales.surface.map == Colormap::dusk) scales.surface.map = Colormap::paper;
  if (view.surface == Coating::shear) {
    // The friction coefficient of a laminar layer, and that of a creeping flow or a pipe.
    const double reynolds = reference.reynolds();
    const double friction =
        scene.has_passage() ? 32 / reynolds : 4 / std::sqrt(reynolds) + 6 / reynolds;
    scales.surface = {
        Field::pressure, Colormap::ember, {0, round_up(friction * reference.dynamic_pressure())}};
  }
  return scales;
}

}  // namespace wakelab
