// `good` promises a mean force within 3 % of the converged answer. With WAKELAB_TEST_SCENES=160 on
// a GPU this is the study of docs/validation.md; without it, a few of the cheapest scenes are
// tried.
#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "tests/support/chance.hpp"
#include "tests/support/flows.hpp"
#include "tests/trust/convergence.hpp"
#include "tests/trust/scenes.hpp"

namespace wakelab {
namespace {

using Generator = TrialScene (*)(int seed, int number);

Scene scene_of(Generator make, int number) {
  return parse_scene(make(test_seed(), number).text, "trial");
}

/// Several at once, since a small grid cannot keep a GPU busy. Each prints its record as it ends.
std::vector<TrustTrial> run_trials(Generator make, const std::vector<int>& numbers) {
  std::vector<TrustTrial> trials(numbers.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t n = next++; n < numbers.size(); n = next++) {
      TrustTrial& trial = trials[n];
      try {
        trial = run_trial(scene_of(make, numbers[n]), test_device());
      } catch (const std::exception& error) {
        ADD_FAILURE() << "scene " << numbers[n] << ": " << error.what();
      }
      const TrialScene scene = make(test_seed(), numbers[n]);
      trial.record.update({{"number", numbers[n]},
                           {"family", scene.family},
                           {"scene", scene.text},
                           {"trust", name_of(trial.trust)},
                           {"error", trial.error}});
      fmt::print("{}\n", trial.record.dump());
      std::fflush(stdout);
    }
  };
  std::vector<std::jthread> threads(std::min(16U, std::thread::hardware_concurrency()));
  for (std::jthread& thread : threads) thread = std::jthread(work);
  threads.clear();
  return trials;
}

class Promise : public testing::TestWithParam<Generator> {};

TEST_P(Promise, no_good_is_false_and_most_that_are_right_are_good) {
  const int count = std::stoi(system::environment("WAKELAB_TEST_SCENES").value_or("0"));
  std::vector<int> numbers;
  const int few =
      GetParam() == nested_trial_scene ? 3 : 4;  // small blocks take longer over each cell
  for (int n = 0; std::ssize(numbers) < (count > 0 ? count : few); ++n) {
    if (count > 0 || cost_of(scene_of(GetParam(), n)) < 6e8) numbers.push_back(n);
  }
  const std::vector<TrustTrial> trials = run_trials(GetParam(), numbers);
  const auto tally = [&](std::optional<Trust> trust, double low, double high) {
    return std::ranges::count_if(trials, [&](const TrustTrial& trial) {
      return trust.value_or(trial.trust) == trial.trust && trial.error >= low &&
             trial.error <= high;
    });
  };
  fmt::print("trust  to 1.5 %  to 3 %  beyond\n");
  for (const auto& [trust, name, alias] : all<Trust>)
    fmt::print("{:<7}{:>8}{:>8}{:>8}\n", name, tally(trust, 0, 0.015), tally(trust, 0.015, 0.03),
               tally(trust, 0.03, infinity));
  EXPECT_EQ(tally(Trust::good, promised_error, infinity), 0);
  EXPECT_GT(tally(Trust::good, 0, 0.03), 0);
  if (count < 150) return;  // too few for shares
  EXPECT_GE(3 * tally(Trust::good, 0, 0.03), count);
  EXPECT_GE(10 * tally(Trust::good, 0, 0.015), 7 * tally({}, 0, 0.015));
}

INSTANTIATE_TEST_SUITE_P(Every, Promise,
                         testing::Values(trial_scene, nested_trial_scene, coupled_trial_scene),
                         [](const auto& one) {
                           return one.index == 0   ? "on_one_grid"
                                  : one.index == 1 ? "on_nested_grids"
                                                   : "with_heat_or_free_bodies";
                         });

}  // namespace
}  // namespace wakelab
