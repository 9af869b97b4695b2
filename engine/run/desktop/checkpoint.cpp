#include "engine/run/checkpoint.hpp"

#include <fmt/format.h>

#include <fstream>

#include "engine/base/files.hpp"
#include "engine/io/hdf5.hpp"
#include "engine/scene/write.hpp"
#include "engine/solver/convert.hpp"

namespace wakelab {
namespace {

using hdf5::Extent;

hdf5::Type type_of(const Scheme& scheme) {
  return scheme.precision == Precision::half     ? hdf5::Type::int16
         : scheme.precision == Precision::single ? hdf5::Type::float32
                                                 : hdf5::Type::float64;
}

Extent extent_of(const Cell& cell) {
  return {static_cast<uint64_t>(cell.z), static_cast<uint64_t>(cell.y),
          static_cast<uint64_t>(cell.x)};
}

Extent extent_of(const Cell& cell, int values) {
  Extent extent = extent_of(cell);
  extent.push_back(values);
  return extent;
}

void write_files(hdf5::File& file, Scene& scene) {
  int parts = 0;
  for (const auto& [key, set] : pack_files(scene)) {
    for (const auto& [name, bytes] : set) {
      const std::string group = fmt::format("files/{}/", ++parts);
      file.put_text(group + "for", key);
      file.put_text(group + "name", name);
      file.put_text(group + "bytes", bytes);
    }
  }
}

void write_pictures(hdf5::File& file, const PictureState& state) {
  for (const auto& [name, numbers] : state.numbers)
    file.put_numbers("picture_state/" + name, numbers);
  for (const auto& [name, array] : state.arrays) file.put_floats("pictures/" + name, array);
}

PictureState read_pictures(const hdf5::File& file) {
  PictureState state;
  if (!file.has("pictures")) return state;
  for (const std::string& name : file.names_in("picture_state"))
    state.numbers[name] = file.numbers("picture_state/" + name);
  for (const std::string& name : file.names_in("pictures"))
    state.arrays[name] = file.floats("pictures/" + name);
  return state;
}

/// What the names of a block's entries start with. That of level 0 has none.
std::string prefix_of(const Blocks& blocks, size_t block, char separator) {
  return blocks[block].level == 0 ? "" : fmt::format("block{}{}", block, separator);
}

/// All of a state but its scene, its cells and its sides' means. Returns its blocks.
Blocks serialize(RunState& state, Archive archive) {
  auto& [setup, control, monitors, states, surplus] = state.flow;
  archive("timeline", state.timed.played_until);
  control.serialize(*setup, archive);
  monitors.serialize(archive.under("gauge"));
  Blocks blocks = blocks_of(*setup, control.regions);
  states.resize(blocks.size());
  Ranges ranges = states[0].lattice.ranges;
  archive("ranges", ranges.density, ranges.velocity, ranges.stress);
  for (size_t b = 0; b < blocks.size(); ++b) {
    auto& [lattice, last_sums] = states[b];
    lattice.ranges = ranges;
    if (archive.is_reading())
      lattice.last_step = static_cast<unsigned>(std::max<int64_t>(control.clock.step - 1, 0));
    if (blocks[b].level == 0) continue;
    std::vector<std::array<double, physics::accumulator_size>> sums(last_sums.size());
    std::ranges::transform(last_sums, sums.begin(),
                           [](const Accumulator& one) { return std::to_array(one.items); });
    archive(prefix_of(blocks, b, '.') + "last_step", lattice.last_step, sums);
    last_sums.resize(sums.size());
    for (size_t n = 0; n < sums.size(); ++n) std::ranges::copy(sums[n], last_sums[n].items);
  }
  return blocks;
}

void write_cells(hdf5::File& file, const std::string& prefix, const StoredCells& stored,
                 const Scheme& scheme, const CellBox& cells) {
  const std::vector<CellBox> portions = in_portions(cells);
  const Cell chunk(cells.high.x, portions[0].high.y, 1);
  file.add(prefix + "cells", type_of(scheme), extent_of(cells.high, scheme.values_per_cell()),
           extent_of(chunk, scheme.values_per_cell()));
  file.add(prefix + "solid", hdf5::Type::bytes, extent_of(cells.high), extent_of(chunk));

  for (const CellBox& rows : portions) {
    const auto [values, solid] = stored.rows(rows);
    file.write(prefix + "cells", type_of(scheme), extent_of(rows.low, 0),
               extent_of(rows.size(), scheme.values_per_cell()), values.data());
    file.write(prefix + "solid", hdf5::Type::bytes, extent_of(rows.low), extent_of(rows.size()),
               solid.data());
  }
}

[[noreturn]] void refuse_checkpoint(const std::string& path, std::string_view cause) {
  throw InputError(
      fmt::format("{}: this checkpoint is damaged or cut short, or is not one ({}).", path, cause));
}

/// The file stays open, so all rows are of one checkpoint even if another takes its name.
struct FileCells final : StoredCells {
  FileCells(hdf5::File opened, std::string name, std::string block, const Scheme& stored)
      : file(std::move(opened)), path(std::move(name)), prefix(std::move(block)), scheme(stored) {}

  [[nodiscard]] StoredRows rows(const CellBox& box) const override try {
    StoredRows found{std::vector<std::byte>(box.count() * scheme.bytes_per_cell()),
                     std::vector<uint8_t>(box.count())};
    file.read(prefix + "cells", type_of(scheme), extent_of(box.low, 0),
              extent_of(box.size(), scheme.values_per_cell()), found.values.data());
    file.read(prefix + "solid", hdf5::Type::bytes, extent_of(box.low), extent_of(box.size()),
              found.solid.data());
    return found;
  } catch (const hdf5::Failure& failure) {
    refuse_checkpoint(path, failure.what());
  }

  hdf5::File file;
  std::string path;
  std::string prefix;
  Scheme scheme;
};

hdf5::File open_checkpoint(const std::string& path) {
  if (!std::ifstream(path))
    throw InputError(
        fmt::format("{}: cannot read it: {}.", path, std::generic_category().message(errno)));
  hdf5::File file = hdf5::File::open(path);
  if (!file.has("wakelab_format"))
    throw InputError(path + ": this is an HDF5 file, but not a Wakelab checkpoint.");
  if (const std::vector<double> format = file.numbers("wakelab_format");
      !format.empty() && format[0] > checkpoint_format)
    throw InputError(fmt::format(
        "{}: this is checkpoint format {:g}, and this Wakelab reads up to {}. Upgrade Wakelab.",
        path, format[0], checkpoint_format));
  return file;
}

PackedFiles read_files(const hdf5::File& file) {
  PackedFiles files;
  for (const std::string& part :
       file.has("files") ? file.names_in("files") : std::vector<std::string>()) {
    const std::string group = "files/" + part + "/";
    if (!stays_inside(file.text(group + "name")))
      throw hdf5::Failure("a file in it has a path outside its folder");
    files[file.text(group + "for")][file.text(group + "name")] = file.text(group + "bytes");
  }
  return files;
}

RunState read_state(const hdf5::File& file, const std::string& path, const Scene& scene) {
  const auto setup = std::make_shared<Setup>(scene);
  Archive::Entries entries;
  for (const std::string& name : file.names_in("state"))
    entries[name] = file.numbers("state/" + name);
  RunState state{{std::make_shared<Scene>(scene)}, {setup, Control(*setup), {}, {}}};
  state.pictures = std::make_shared<PictureState>(read_pictures(file));
  state.flow.monitors.retarget(*setup, 0);
  const Blocks blocks = serialize(state, Archive::to_read(entries));
  for (size_t b = 0; b < blocks.size(); ++b) {
    const Cell& size = blocks[b].grid.size;
    const std::string prefix = prefix_of(blocks, b, '/');
    if (file.size_of(prefix + "cells") != extent_of(size, scene.scheme().values_per_cell()))
      throw hdf5::Failure("its cells do not fit its scene");
    LatticeState& lattice = state.flow.blocks[b].lattice;
    lattice.cells = std::make_shared<FileCells>(file, path, prefix, scene.scheme());
    // Only the outermost block has inlets and outlets.
    lattice.side_means =
        b == 0 ? entries["sides"] : std::vector<double>(SideMeansLayout(size).size);
    if (lattice.side_means.size() != SideMeansLayout(size).size)
      throw hdf5::Failure("its sides do not fit its scene");
  }
  if (const AmbientPressure& ambient = setup->ambient;
      file.numbers("wakelab_format") == std::vector{1.0} &&
      (ambient.level != 0 || ambient.gradient != Vec3(0)))
    state.flow.surplus = ambient;
  return state;
}

}  // namespace

bool has_checkpoints() { return true; }

void save_checkpoint(Run& run, const std::filesystem::path& path) try {
  run.simulation().check_health();
  RunState state = run.state_with_pictures(Keep::borrowed);
  Scene scene = run.scene();
  // Events that are given to it later will all be played.
  if (scene.events.empty()) state.timed.played_until = before_the_start;
  std::vector<Event> to_come = scene.events.all();
  std::erase_if(to_come,
                [&](const Event& event) { return event.end() <= state.timed.played_until; });
  scene.events = Events(std::move(to_come));
  drop_broken_events(scene);
  Archive::Entries entries{{"sides", state.flow.blocks[0].lattice.side_means}};
  const Blocks blocks = serialize(state, Archive::to_write(entries));

  AtomicFile output(path);
  hdf5::File file = hdf5::File::create(output.path());
  file.put_numbers("wakelab_format", std::array<double, 1>{checkpoint_format});
  scene.domain.fits_pace = false;
  write_files(file, scene);
  file.put_text("scene", scene_text(scene));
  for (const auto& [name, numbers] : entries) file.put_numbers("state/" + name, numbers);
  write_pictures(file, *state.pictures);

  for (size_t b = 0; b < blocks.size(); ++b)
    write_cells(file, prefix_of(blocks, b, '/'), *state.flow.blocks[b].lattice.cells,
                scene.scheme(), blocks[b].grid.cells());
  file.close();
  output.commit();
} catch (const hdf5::Failure& failure) {
  throw RunError(fmt::format("cannot write {}: {}.", path.string(), failure.what()));
}

void Opened::read_checkpoint(const Settings& settings, const std::vector<std::string>& imports) {
  try {
    const hdf5::File file = open_checkpoint(name);
    Sources sources{std::filesystem::path(name).parent_path(), read_files(file)};
    scene = parse_scene(file.text("scene"), name, {}, sources);
    checkpoint = std::make_shared<RunState>(read_state(file, name, scene));
    sources.imports = imports;
    if (!settings.empty() || !imports.empty())
      scene = parse_scene(file.text("scene"), name, settings, sources);
  } catch (const hdf5::Failure& failure) {
    refuse_checkpoint(name, failure.what());
  }
}

}  // namespace wakelab
