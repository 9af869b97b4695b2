#include <gtest/gtest.h>

#include <random>

#include "engine/physics/moment_schemes.hpp"
#include "engine/physics/population_schemes.hpp"
#include "engine/physics/storage.hpp"

namespace wakelab::physics {
namespace {

template <class L>
double raw_moment(const Populations<L, double>& f, int x, int y, int z) {
  double sum = 0;
  for (int i = 0; i < L::q; ++i)
    sum += (f[i] + L::w(i)) * std::pow(L::c(i, 0), x) * std::pow(L::c(i, 1), y) *
           std::pow(L::c(i, 2), z);
  return sum;
}

template <int N>
Array<double, N> random_values() {
  std::mt19937 random(7);
  Array<double, N> values{};
  for (double& value : values.items) value = std::uniform_real_distribution(-0.01, 0.01)(random);
  return values;
}

template <class S>
class EveryScheme : public testing::Test {};
using Schemes =
    testing::Types<Cumulant<D2Q9>, Regularised<D2Q9>, Bgk<D2Q9>, Trt<D2Q9>, Regularised<D3Q19>,
                   Trt<D3Q19>, Cumulant<D3Q27>, Regularised<D3Q27>, Bgk<D3Q27>>;
TYPED_TEST_SUITE(EveryScheme, Schemes, );

TYPED_TEST(EveryScheme, lattice_is_isotropic_to_fourth_order) {
  using L = typename TypeParam::Lattice;
  const Populations<L, double> rest{};
  EXPECT_NEAR(raw_moment<L>(rest, 0, 0, 0), 1, 1e-15);
  EXPECT_NEAR(raw_moment<L>(rest, 0, 2, 0), 1.0 / 3, 1e-15);
  EXPECT_NEAR(raw_moment<L>(rest, 2, 2, 0), 1.0 / 9, 1e-15);
  for (int i = 0; i < L::q; ++i)
    EXPECT_EQ(L::direction(-L::c(i, 0), -L::c(i, 1), -L::c(i, 2)), opposite(i));
}

TYPED_TEST(EveryScheme, populations_have_the_moments_they_were_made_from) {
  using L = typename TypeParam::Lattice;
  const auto moments = random_values<moment_count(L::dim)>();
  const auto found = compute_moments<L>(TypeParam::reconstruct(TypeParam::state_of(moments)));
  for (int k = 0; k < moment_count(L::dim); ++k) EXPECT_NEAR(found[k], moments[k], 1e-16) << k;
}

TYPED_TEST(EveryScheme, collision_keeps_mass_adds_the_force_and_relaxes_stress) {
  using L = typename TypeParam::Lattice;
  const auto f = random_values<L::q>();
  const Fluid<double> fluid{0.8, 1 - 1 / 0.8, 0, {1e-3, -2e-3, 3e-3}};
  const auto before = compute_moments<L>(f);
  const auto after =
      compute_moments<L>(TypeParam::reconstruct(TypeParam::collide(f, fluid, fluid.force)));
  EXPECT_NEAR(after[density_at], before[density_at], 1e-16);
  for (int a = 0; a < L::dim; ++a)
    EXPECT_NEAR(after[velocity_at + a], before[velocity_at + a] + fluid.force[a], 1e-16);
  for (int k = stress_at(L::dim); k < moment_count(L::dim); ++k) {
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): all have been set.
    EXPECT_NEAR(after[k], fluid.one_minus_omega * before[k], 1e-16);
  }
}

TEST(Cumulant, leaves_no_third_or_fourth_cumulant_in_a_moving_fluid) {
  Moments<3, double> m = random_values<9>();
  const Vector<double> u{0.2, -0.15, 0.1};
  m[density_at] = 0;
  for (int a = 0; a < 3; ++a) m[velocity_at + a] = u[a];
  const auto f = Cumulant<D3Q27>::reconstruct(m);
  const auto central = [&](int x, int y, int z) {
    double sum = 0;
    for (int i = 0; i < 27; ++i)
      sum += (f[i] + D3Q27::w(i)) * std::pow(D3Q27::c(i, 0) - u[0], x) *
             std::pow(D3Q27::c(i, 1) - u[1], y) * std::pow(D3Q27::c(i, 2) - u[2], z);
    return sum;
  };
  EXPECT_NEAR(central(2, 1, 0), 0, 1e-15);
  EXPECT_NEAR(central(1, 1, 1), 0, 1e-15);
  EXPECT_NEAR(central(2, 2, 0),
              central(2, 0, 0) * central(0, 2, 0) + 2 * std::pow(central(1, 1, 0), 2), 1e-15);
  EXPECT_NEAR(central(2, 1, 1),
              central(2, 0, 0) * central(0, 1, 1) + 2 * central(1, 1, 0) * central(1, 0, 1), 1e-15);
}

TEST(Dither, keeps_a_change_far_below_one_unit_on_average) {
  for (const int k : {0, 4, 26}) {
    double sum = 0;
    constexpr unsigned steps = 100'000;
    for (unsigned step = 0; step < steps; ++step)
      sum += quantise(1000.02F, 1, dither_seed(77U, step), k);
    EXPECT_NEAR(sum / steps, 1000.02, 0.002);
  }
}

TEST(Dither, leaves_whole_numbers_alone_and_saturates) {
  for (unsigned cell = 0; cell < 1000; ++cell) {
    EXPECT_EQ(quantise(0.0F, 1, dither_seed(cell, 3), 1), 0);
    EXPECT_EQ(quantise(-1e9F, 1, dither_seed(cell, 3), 1), -32768);
    EXPECT_EQ(quantise(1e9F, 1, dither_seed(cell, 3), 1), 32767);
  }
}

}  // namespace
}  // namespace wakelab::physics
