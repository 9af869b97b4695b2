// The files that each command reads and writes. These throw InputError for a clash or a bad name,
// and RunError for a file that could not be written. They change nothing unless all is well, and
// then make the folders.
#pragma once

#include "app/cli/commands.hpp"
#include "engine/io/file_plan.hpp"
#include "engine/sweep/marking.hpp"
#include "engine/sweep/sweep.hpp"

namespace wakelab {

FilePlan plan_files(const Opened& opened, const RunOptions& options);
void plan_files(const Opened& opened, const SweepOptions& options, const Sweep& sweep);
void plan_files(const Opened& opened, const RehearseOptions& options);
void plan_files(const Opened& opened, const WindowOptions& options);

/// Returns a picture's name for each entry, if they are wanted.
std::vector<std::filesystem::path> plan_files(const Opened& master, const MarkOptions& options,
                                              const Submissions& found);

/// The table of each of these instruments, under --readings. It is added to the plan if it is new.
std::vector<std::filesystem::path> plan_readings(FilePlan& plan, const Scene& scene,
                                                 const std::string& folder);

}  // namespace wakelab
