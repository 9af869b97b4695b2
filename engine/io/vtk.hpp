// The flow for ParaView, in SI units: velocity, pressure, 1 where it is solid, and with heat the
// temperature. Everything here throws RunError.
#pragma once

#include <filesystem>

#include "engine/simulation/flow_view.hpp"

namespace wakelab {

/// The ending of overlapping AMR, which has every level. Its blocks are in files beside it.
constexpr std::string_view vtk_levels_ending = ".vthb";

/// With any other ending, XML image data with a point at the centre of each of the domain's cells.
void write_vtk(const FlowView& flow, const std::filesystem::path& path);

/// The path of a block's file, up to its number.
std::filesystem::path vtk_block_stem(const std::filesystem::path& path);

/// NAME_00000.vti or NAME_00000.vthb and so on, and NAME.pvd, which lists those that are there so
/// far.
class VtkSeries {
 public:
  explicit VtkSeries(std::filesystem::path path);
  void add(const FlowView& flow);

  [[nodiscard]] const std::filesystem::path& list() const { return path_; }
  /// The path of a field's file, up to its number and after it.
  [[nodiscard]] std::filesystem::path stem() const {
    return path_.parent_path() / (path_.stem().string() + "_");
  }
  [[nodiscard]] const std::string& ending() const { return ending_; }

 private:
  std::string ending_;
  std::filesystem::path path_;
  std::string entries_;
  int count_ = 0;
  int blocks_ = 0;
};

}  // namespace wakelab
