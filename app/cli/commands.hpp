// The commands and their options. Each returns the exit status, or throws.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/ui/application.hpp"
#include "engine/base/files.hpp"
#include "engine/choice/automatic.hpp"

namespace wakelab {

struct CommonOptions {
  std::string scene;
  Settings settings;
  std::vector<std::string> imports;
  DeviceRequest device;
  bool json = false;
};

struct RunOptions {
  std::optional<double> time;
  std::optional<int64_t> steps;
  std::optional<double> average_from;
  std::string record;
  std::string screenshot;
  std::string csv;
  std::string readings;
  std::string vtk;
  std::optional<double> vtk_every;
  std::string save;
  std::optional<double> save_every;
  bool overwrite = false;
  int fps = 30;
  std::optional<glm::ivec2> size;
  std::optional<int> frames;
  std::optional<double> duration;
  double record_from = 0;
  bool record_when_settled = false;
  bool loop = false;

  [[nodiscard]] bool has_vtk_series() const { return vtk_every || extension_of(vtk) == ".pvd"; }
};

struct BenchOptions {
  std::optional<Lattice> lattice;
  std::optional<Collision> collision;
  std::optional<Precision> precision;
  std::optional<Cell> grid;
  bool tune = false;
  std::optional<glm::ivec2> picture;
  double time = 0;
};

struct ValidateOptions {
  std::vector<std::string> cases;
  bool quick = false;
};

struct SweepOptions {
  std::string vary;
  std::string csv;
  bool refine = false;
};

struct RehearseOptions {
  std::string pictures;
  std::optional<glm::ivec2> size;
};

struct MarkOptions {
  std::vector<std::string> paths;
  std::string csv;
  std::string pictures;
  std::optional<glm::ivec2> size;
};

int run_command_line(std::span<const char* const> arguments);

int window_command(const CommonOptions& common, const WindowOptions& options);
int run_command(const CommonOptions& common, const RunOptions& options);
int bench_command(const CommonOptions& common, const BenchOptions& options);
int validate_command(const CommonOptions& common, const ValidateOptions& options);
int sweep_command(const CommonOptions& common, const SweepOptions& options);
int rehearse_command(const CommonOptions& common, const RehearseOptions& options);
int mark_command(const CommonOptions& common, const MarkOptions& options);
int scenes_command(const CommonOptions& common);
int shape_command(const CommonOptions& common);
int info_command(const CommonOptions& common);

}  // namespace wakelab
