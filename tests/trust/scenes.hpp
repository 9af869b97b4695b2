// Seeded scenes of every kind that the promise of `good` covers.
#pragma once

#include <string>

namespace wakelab {

struct TrialScene {
  std::string family;
  std::string text;
};

/// The families take turns. Bodies are about 1 m across, and speeds about 1 m/s.
TrialScene trial_scene(int seed, int number);

/// The same flows with the same finest cells, but on nested grids. Most open ones get surroundings,
/// and in some the edge of a level cuts a body.
TrialScene nested_trial_scene(int seed, int number);

/// With heat, or with a body that the flow moves.
TrialScene coupled_trial_scene(int seed, int number);

}  // namespace wakelab
