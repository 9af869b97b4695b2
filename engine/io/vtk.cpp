#include "engine/io/vtk.hpp"

#include <fmt/format.h>

#include <bit>
#include <fstream>

#include "engine/base/files.hpp"

namespace wakelab {
namespace {

static_assert(std::endian::native == std::endian::little);

std::string in_xml(std::string_view text) {
  std::string escaped;
  for (const char letter : text)
    escaped += std::string_view("&<>\"\t\r\n").find(letter) != std::string_view::npos
                   ? fmt::format("&#{};", int{letter})
                   : std::string{letter};
  return escaped;
}

/// Where the values of an image are.
enum class Data { at_points, in_cells };

void write_image(const FlowView& flow, size_t block, const CellBox& box, Data data,
                 const std::filesystem::path& path) {
  const Grid& grid = flow.blocks()[block].grid;
  const auto cells = static_cast<uint64_t>(box.count());
  const bool has_heat = flow.spec().heat.has_value();
  std::vector<uint64_t> widths{12, 4, 1};
  if (has_heat) widths.push_back(4);
  const std::array<uint64_t, 4> offsets{0, 8 + 12 * cells, 16 + 16 * cells, 24 + 17 * cells};
  const std::string heat = fmt::format(
      "<DataArray type=\"Float32\" Name=\"temperature\" format=\"appended\" offset=\"{}\"/>\n",
      offsets[3]);
  const bool in_cells = data == Data::in_cells;
  const Vec3 origin = in_cells ? grid.bounds_of(box).low : grid.position(box.low);
  const Cell last = in_cells ? box.size() * grid.axes() : box.size() - 1;
  const std::string head =
      fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="0 {0} 0 {1} 0 {2}" Origin="{3} {4} {5}" Spacing="{6} {6} {6}">
<FieldData><DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{7}</DataArray></FieldData>
<Piece Extent="0 {0} 0 {1} 0 {2}">
<{10}Data Vectors="velocity" Scalars="pressure">
<DataArray type="Float32" Name="velocity" NumberOfComponents="3" format="appended" offset="0"/>
<DataArray type="Float32" Name="pressure" format="appended" offset="{8}"/>
<DataArray type="UInt8" Name="solid" format="appended" offset="{9}"/>
{11}</{10}Data>
</Piece>
</ImageData>
<AppendedData encoding="raw">
_)",
                  last.x, last.y, last.z, origin.x, origin.y, origin.z, grid.spacing, flow.time(),
                  offsets[1], offsets[2], in_cells ? "Cell" : "Point", has_heat ? heat : "");

  AtomicFile output(path);
  std::ofstream file(output.path(), std::ios::binary);
  const auto put = [&](uint64_t offset, const void* bytes, uint64_t count) {
    if (!file.seekp(static_cast<std::streamoff>(head.size() + offset))
             .write(static_cast<const char*>(bytes), static_cast<std::streamsize>(count)))
      output.fail();
  };
  file << head;
  for (size_t n = 0; n < widths.size(); ++n) {
    const uint64_t bytes = widths[n] * cells;
    put(offsets[n], &bytes, 8);
  }
  for (const CellBox& rows : in_portions(box)) {
    std::vector<glm::vec3> velocities;
    std::vector<float> pressures;
    std::vector<float> temperatures;
    for (const PointValue& value : flow.read(block, rows)) {
      velocities.emplace_back(value.velocity);
      pressures.push_back(static_cast<float>(value.pressure));
      temperatures.push_back(static_cast<float>(value.temperature));
    }
    std::vector<uint8_t> solid = flow.boundary_of(block, rows)->marks(rows);
    for (uint8_t& mark : solid) mark = mark == physics::fluid_mark ? 0 : 1;
    const size_t first = box.index(rows.low);
    const std::array<const void*, 4> arrays{velocities.data(), pressures.data(), solid.data(),
                                            temperatures.data()};
    for (size_t n = 0; n < widths.size(); ++n)
      put(offsets[n] + 8 + widths[n] * first, arrays[n], widths[n] * rows.count());
  }
  file << "\n</AppendedData>\n</VTKFile>\n";
  file.close();
  if (!file) output.fail();
  output.commit();
}

void write_domain(const FlowView& flow, const std::filesystem::path& path) {
  const size_t base = flow.base_block();
  write_image(flow, base, flow.blocks()[base].grid.cells_of(flow.grid().bounds()), Data::at_points,
              path);
}

/// The files of the blocks are numbered from `count` on.
void write_levels(const FlowView& flow, const std::filesystem::path& path,
                  const std::filesystem::path& stem, int& count) {
  const Blocks& blocks = flow.blocks();
  const Grid& outermost = blocks[0].grid;
  std::string text = fmt::format(
      R"(<?xml version="1.0"?>
<VTKFile type="vtkOverlappingAMR" version="1.1" byte_order="LittleEndian" header_type="UInt64">
<vtkOverlappingAMR origin="{} {} {}" grid_description="{}">
)",
      outermost.origin.x, outermost.origin.y, outermost.origin.z,
      outermost.dimension() == 2 ? "XY" : "XYZ");
  for (size_t b = 0; b < blocks.size();) {
    const int level = blocks[b].level;
    const Grid grid = outermost.halved(level - blocks[0].level);
    text += fmt::format("<Block level=\"{0}\" spacing=\"{1} {1} {1}\">\n", level - blocks[0].level,
                        grid.spacing);
    for (int index = 0; b < blocks.size() && blocks[b].level == level; ++b, ++index) {
      const std::string name = fmt::format("{}{:05}.vti", stem.filename().string(), count++);
      write_image(flow, b, blocks[b].interior, Data::in_cells, stem.parent_path() / name);
      const CellBox box = grid.cells_of(blocks[b].bounds());
      const Cell last = box.high * grid.axes() - 1;  // a flat box ends before it starts in z
      text +=
          fmt::format("<DataSet index=\"{}\" amr_box=\"{} {} {} {} {} {}\" file=\"{}\"/>\n", index,
                      box.low.x, last.x, box.low.y, last.y, box.low.z, last.z, in_xml(name));
    }
    text += "</Block>\n";
  }
  write_file(path, text + "</vtkOverlappingAMR>\n</VTKFile>\n");
}

}  // namespace

std::filesystem::path vtk_block_stem(const std::filesystem::path& path) {
  return path.parent_path() / (path.stem().string() + "_block");
}

void write_vtk(const FlowView& flow, const std::filesystem::path& path) {
  int count = 0;
  extension_of(path) == vtk_levels_ending ? write_levels(flow, path, vtk_block_stem(path), count)
                                          : write_domain(flow, path);
}

VtkSeries::VtkSeries(std::filesystem::path path)
    : ending_(extension_of(path) == vtk_levels_ending ? vtk_levels_ending : ".vti"),
      path_(std::move(path.replace_extension(".pvd"))) {}

void VtkSeries::add(const FlowView& flow) {
  const std::string name = fmt::format("{}{:05}{}", stem().filename().string(), count_++, ending_);
  ending_ == vtk_levels_ending
      ? write_levels(flow, path_.parent_path() / name, vtk_block_stem(path_), blocks_)
      : write_domain(flow, path_.parent_path() / name);
  entries_ += fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n", flow.time(), in_xml(name));
  write_file(
      path_,
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n" +
          entries_ + "</Collection>\n</VTKFile>\n");
}

}  // namespace wakelab
