#pragma once

#include <deque>
#include <filesystem>
#include <fstream>

#include "engine/analysis/monitors.hpp"
#include "engine/base/files.hpp"

namespace wakelab {

/// Quoted where it must be, and made harmless if a spreadsheet would take it for a formula.
std::string csv_field(std::string_view text);

/// A row for each step, with every quantity of every body and probe. Rows wait until the flow has
/// been found healthy at a later step, so a diverged flow never reaches the file.
/// Everything here throws RunError if the file cannot be written.
class SeriesCsv {
 public:
  SeriesCsv(const std::filesystem::path& path, const Monitors& monitors, int dimension);

  /// Takes the monitors' last values.
  void add(int64_t step, double time);

  /// Writes the rows before this step.
  void release(int64_t healthy_step);

  /// Only now does the file take the place of one that had its name.
  void finish();

 private:
  /// A series is looked up at each step, since an event may remove it.
  struct Columns {
    const std::vector<Series>* list;  // null for the total
    std::string name;
    std::vector<size_t> channels;
  };

  void write(std::string_view text);

  AtomicFile output_;
  std::ofstream file_;
  const Monitors& monitors_;
  std::vector<Columns> columns_;
  std::deque<std::pair<int64_t, std::string>> waiting_;
};

/// Curves over one axis, each under its name, with a row for each place at which any has a value.
/// `constants` get columns of their own, in the first row.
std::string csv_of(const std::string& axis,
                   const std::vector<std::pair<std::string, Signal>>& columns,
                   const std::vector<std::pair<std::string, double>>& constants = {});

}  // namespace wakelab
