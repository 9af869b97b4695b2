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

}  // namespace

void write_vtk(const FlowView& flow, const std::filesystem::path& path) {
  const Grid& grid = flow.grid();
  const auto cells = static_cast<uint64_t>(grid.cells().count());
  constexpr std::array<uint64_t, 3> widths{12, 4, 1};
  const std::array<uint64_t, 3> offsets{0, 8 + 12 * cells, 16 + 16 * cells};
  const Vec3 origin = grid.position(Vec3(0));
  const std::string head =
      fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="0 {0} 0 {1} 0 {2}" Origin="{3} {4} {5}" Spacing="{6} {6} {6}">
<FieldData><DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{7}</DataArray></FieldData>
<Piece Extent="0 {0} 0 {1} 0 {2}">
<PointData Vectors="velocity" Scalars="pressure">
<DataArray type="Float32" Name="velocity" NumberOfComponents="3" format="appended" offset="0"/>
<DataArray type="Float32" Name="pressure" format="appended" offset="{8}"/>
<DataArray type="UInt8" Name="solid" format="appended" offset="{9}"/>
</PointData>
</Piece>
</ImageData>
<AppendedData encoding="raw">
_)",
                  grid.size.x - 1, grid.size.y - 1, grid.size.z - 1, origin.x, origin.y, origin.z,
                  grid.spacing, flow.time(), offsets[1], offsets[2]);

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
  for (const CellBox& rows : in_portions(grid.cells())) {
    std::vector<glm::vec3> velocities;
    std::vector<float> pressures;
    for (const PointValue& value : flow.read(rows)) {
      velocities.emplace_back(value.velocity);
      pressures.push_back(static_cast<float>(value.pressure));
    }
    const size_t first = grid.cells().index(rows.low);
    const std::array<const void*, 3> arrays{velocities.data(), pressures.data(),
                                            &flow.boundary().solid()[first]};
    for (size_t n = 0; n < widths.size(); ++n)
      put(offsets[n] + 8 + widths[n] * first, arrays[n], widths[n] * rows.count());
  }
  file << "\n</AppendedData>\n</VTKFile>\n";
  file.close();
  if (!file) output.fail();
  output.commit();
}

void VtkSeries::add(const FlowView& flow) {
  const std::string name = fmt::format("{}{:05}.vti", stem().filename().string(), count_++);
  write_vtk(flow, path_.parent_path() / name);
  entries_ += fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n", flow.time(), in_xml(name));
  write_file(
      path_,
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n" +
          entries_ + "</Collection>\n</VTKFile>\n");
}

}  // namespace wakelab
