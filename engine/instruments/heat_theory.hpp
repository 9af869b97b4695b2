#pragma once

// Exact and published results of heat transfer, each offered only to a scene that meets its
// assumptions.

#include "engine/instruments/reading.hpp"
#include "engine/instruments/theory.hpp"

namespace wakelab {

ProfileTheory temperature_theory(const Sampler& flow, const Instrument& line);

/// The local Nusselt number of a body at one temperature, over the axis of the surface instrument.
std::optional<Curve> local_nusselt_theory(const Sampler& flow, const Body& body);

/// Its mean, by a published correlation.
std::optional<double> published_nusselt(const Sampler& flow, const Body& body);

}  // namespace wakelab
