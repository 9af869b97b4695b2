// The flow for ParaView, in SI units. Everything here throws RunError.
#pragma once

#include <filesystem>

#include "engine/simulation/flow_view.hpp"

namespace wakelab {

/// XML image data, with a point at the centre of each cell: velocity, pressure, and 1 where it is
/// solid.
void write_vtk(const FlowView& flow, const std::filesystem::path& path);

/// NAME_00000.vti and so on, and NAME.pvd, which lists those that are there so far.
class VtkSeries {
 public:
  explicit VtkSeries(std::filesystem::path path)
      : path_(std::move(path.replace_extension(".pvd"))) {}
  void add(const FlowView& flow);

  [[nodiscard]] const std::filesystem::path& list() const { return path_; }
  /// The path of a field's file, up to its number.
  [[nodiscard]] std::filesystem::path stem() const {
    return path_.parent_path() / (path_.stem().string() + "_");
  }

 private:
  std::filesystem::path path_;
  std::string entries_;
  int count_ = 0;
};

}  // namespace wakelab
