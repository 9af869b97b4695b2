// Results from the literature. docs/validation.md has the full sources.
#pragma once

#include <array>
#include <cmath>

namespace wakelab::published {

using Stations = std::array<double, 15>;

// Ghia, Ghia and Shin (1982), J. Comput. Phys. 48, 387, tables I and II: u on x = 0.5 and v on
// y = 0.5. Two entries that are known misprints are left out.
constexpr double misprint = NAN;
constexpr Stations u_stations{0.0547, 0.0625, 0.0703, 0.1016, 0.1719, 0.2813, 0.4531, 0.5000,
                              0.6172, 0.7344, 0.8516, 0.9531, 0.9609, 0.9688, 0.9766};
constexpr Stations v_stations{0.0625, 0.0703, 0.0781, 0.0938, 0.1563, 0.2266, 0.2344, 0.5000,
                              0.8047, 0.8594, 0.9063, 0.9453, 0.9531, 0.9609, 0.9688};

struct Profiles {
  double reynolds;
  Stations u;
  Stations v;
};

constexpr auto ghia = std::to_array<Profiles>(
    {{100,
      {-0.03717, -0.04192, -0.04775, -0.06434, -0.10150, -0.15662, -0.21090, -0.20581, -0.13641,
       0.00332, 0.23151, 0.68717, 0.73722, 0.78871, 0.84123},
      {0.09233, 0.10091, 0.10890, 0.12317, 0.16077, 0.17507, 0.17527, 0.05454, -0.24533, -0.22445,
       -0.16914, -0.10313, -0.08864, -0.07391, -0.05906}},
     {400,
      {-0.08186, -0.09266, -0.10338, -0.14612, -0.24299, -0.32726, -0.17119, -0.11477, 0.02135,
       0.16256, 0.29093, 0.55892, 0.61756, 0.68439, 0.75837},
      {0.18360, 0.19713, 0.20920, 0.22965, 0.28124, 0.30203, 0.30174, 0.05186, -0.38598, -0.44993,
       misprint, -0.22847, -0.19254, -0.15663, -0.12146}},
     {1000,
      {-0.18109, -0.20196, -0.22220, -0.29730, -0.38289, -0.27805, -0.10648, -0.06080, 0.05702,
       0.18719, 0.33304, 0.46604, 0.51117, 0.57492, 0.65928},
      {0.27485, 0.29012, 0.30353, 0.32627, 0.37095, 0.33075, 0.32235, 0.02526, -0.31966, -0.42665,
       -0.51550, -0.39188, -0.33714, -0.27669, -0.21388}},
     {3200,
      {-0.32407, -0.35344, -0.37827, -0.41933, -0.34323, -0.24427, misprint, -0.04272, 0.07156,
       0.19791, 0.34682, 0.46101, 0.46547, 0.48296, 0.53236},
      {0.39560, 0.40917, 0.41906, 0.42768, 0.37119, 0.29030, 0.28188, 0.00999, -0.31184, -0.37401,
       -0.44307, -0.54053, -0.52357, -0.47425, -0.39017}}});

/// A cylinder in open 2D flow.
struct CylinderPoint {
  double reynolds;
  double drag;
  double strouhal;  // 0 if it is steady
};

// Fornberg (1980) up to Re 40, then Qu, Norberg, Davidson, Peng and Wang (2013).
constexpr auto cylinder = std::to_array<CylinderPoint>({{20, 2.000, 0},
                                                        {40, 1.498, 0},
                                                        {50, 1.397, 0.1240},
                                                        {60, 1.377, 0.1354},
                                                        {80, 1.336, 0.1528},
                                                        {100, 1.317, 0.1649},
                                                        {120, 1.306, 0.1739},
                                                        {150, 1.301, 0.1837},
                                                        {180, 1.310, 0.1919},
                                                        {200, 1.316, 0.1958}});

/// Degrees from the front of that cylinder, for Re 10 to 200: the fit of Wu, Wen, Yen, Weng and
/// Wang (2004).
inline double cylinder_separation(double reynolds) {
  const double r = 1 / std::sqrt(reynolds);
  return 95.7 + r * (267.1 + r * (-625.9 + r * 1046.6));
}

/// NACA 0012 in open flow at Re 1000.
struct WingPoint {
  double angle;
  double lift;
  double drag;
};

// Kouser, Xiong, Yang and Peng (2021), as the authors of the Lethe solver read them off its
// figures.
constexpr auto wing = std::to_array<WingPoint>({{0, 0, 0.121},
                                                {5, 0.247, 0.130},
                                                {7, 0.303, 0.138},
                                                {8, 0.320, 0.141},
                                                {9, 0.370, 0.155},
                                                {10, 0.414, 0.165},
                                                {13, 0.557, 0.219},
                                                {15, 0.677, 0.284}});

/// For Re 20 to 260: the fit of Clift, Grace and Weber (1978).
inline double sphere_drag(double reynolds) {
  return 24 / reynolds * (1 + 0.1935 * std::pow(reynolds, 0.6305));
}

/// In air, up to Re 200. Lange, Durst and Breuer (1998), Int. J. Heat Mass Transfer 41, 3409.
inline double cylinder_nusselt(double reynolds) {
  return 0.082 * std::sqrt(reynolds) +
         0.734 * std::pow(reynolds, 0.05 + 0.226 * std::pow(reynolds, 0.085));
}

/// Up to Re 200. Ranz and Marshall (1952), Chem. Eng. Prog. 48, 141.
inline double sphere_nusselt(double reynolds, double prandtl) {
  return 2 + 0.6 * std::sqrt(reynolds) * std::cbrt(prandtl);
}

}  // namespace wakelab::published
