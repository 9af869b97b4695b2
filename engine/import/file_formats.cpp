#include "engine/import/file_formats.hpp"

#include <fmt/format.h>

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>

#include "engine/base/error.hpp"
#include "engine/base/files.hpp"
#include "engine/scene/figure.hpp"

namespace wakelab {
namespace {

struct Foreign {
  std::string_view name;
  std::string_view endings;  // each followed by a space
  std::string_view start;
  std::string_view advice;
};

constexpr std::string_view as_mesh = "Export it as STL, 3MF or OBJ";
constexpr std::string_view as_drawing = "Export it as SVG or PNG";
constexpr std::string_view as_image = "Export it as PNG or JPEG";
constexpr std::string_view as_table = "Save the coordinates as CSV";

constexpr auto foreign_formats = std::to_array<Foreign>({
    {"a STEP file", ".step .stp .stpz ", "ISO-10303-21", as_mesh},
    {"an IGES file", ".iges .igs ", "", as_mesh},
    {"a DXF drawing", ".dxf ", "AutoCAD Binary DXF",
     "Export it as SVG, or if it is a solid as STL"},
    {"a DWG drawing", ".dwg ", "AC10", "Export it as SVG, or if it is a solid as STL"},
    {"a SolidWorks file", ".sldprt .sldasm ", "", as_mesh},
    {"an Inventor or Fusion file", ".ipt .iam .f3d .f3z ", "", as_mesh},
    {"a CATIA file", ".catpart .catproduct ", "", as_mesh},
    {"a Creo or NX file", ".prt .asm .jt ", "", as_mesh},
    {"a Parasolid, ACIS or BREP file", ".x_t .x_b .sat .sab .brep ", "", as_mesh},
    {"a FreeCAD file", ".fcstd ", "", as_mesh},
    {"an OpenSCAD script", ".scad ", "", as_mesh},
    {"a Rhino file", ".3dm ", "3D Geometry File Format", as_mesh},
    {"a SketchUp file", ".skp ", "", as_mesh},
    {"a Blender file", ".blend ", "BLENDER", as_mesh},
    {"an FBX file", ".fbx ", "Kaydara FBX", as_mesh},
    {"a COLLADA file", ".dae ", "", as_mesh},
    {"a 3ds Max file", ".3ds .max ", "", as_mesh},
    {"a USD file", ".usd .usda .usdc .usdz ", "PXR-USDC", as_mesh},
    {"a VRML or X3D file", ".wrl .vrml .x3d ", "#VRML", as_mesh},
    {"an AMF or OFF mesh", ".amf .off ", "", as_mesh},
    {"a VTK or Gmsh file", ".vtk .vtp .vtu .vti .msh ", "# vtk DataFile", as_mesh},
    {"G-code", ".gcode .bgcode ", "", "Use the STL or 3MF file that it was made from"},
    {"an OpenVSP file", ".vsp3 ", "", as_mesh},
    {"a PDF file", ".pdf .ai ", "%PDF-", as_drawing},
    {"a PostScript file", ".eps .ps ", "%!PS", as_drawing},
    {"a drawing program's own file", ".odg .cdr .emf .wmf .xcf .psd .kra .drawio .ggb ", "",
     as_drawing},
    {"a GIF image", ".gif ", "GIF8", as_image},
    {"a TIFF image", ".tif .tiff ", "", as_image},
    {"a WebP, AVIF, HEIF or JPEG XL image", ".webp .avif .heif .jxl ", "", as_image},
    {"a spreadsheet", ".xlsx .xls .ods .numbers ", "", as_table},
    {"a document", ".docx .doc .odt .rtf .pptx ", "{\\rtf",
     "Save the coordinates as plain text, or the drawing as PNG"},
    {"an archive", ".zip .7z .rar .tar .tgz .xz .bz2 .zst ", "", "Unpack it first"},
});

}  // namespace

std::optional<std::string> foreign_format(const std::filesystem::path& path,
                                          std::string_view bytes) {
  const std::string ending = shape_ending_of(path) + " ";
  for (const Foreign& format : foreign_formats) {
    if ((ending.size() > 1 && format.endings.find(ending) != std::string_view::npos) ||
        (!format.start.empty() && bytes.starts_with(format.start) && extension_of(path) != ".stl" &&
         extension_of(path) != ".dat"))
      return fmt::format("this is {}, which Wakelab does not read. {}.", format.name,
                         format.advice);
  }
  return std::nullopt;
}

std::string gzipped(std::string_view bytes) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, 16 + MAX_WBITS, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, deflateEnd);
  std::string packed(deflateBound(&stream, bytes.size()), 0);
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  return packed;
}

std::optional<std::string> gunzipped(std::string_view bytes, size_t limit) {
  if (!bytes.starts_with("\x1F\x8B\x08")) return std::nullopt;
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  std::string whole;
  std::array<char, 65536> block{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = inflate(&stream, Z_NO_FLUSH);
    // Files that were joined with `cat` are one.
    if (status == Z_STREAM_END && stream.avail_in > 0 && *stream.next_in == 0x1F)
      status = inflateReset(&stream);
    if (status != Z_OK && status != Z_STREAM_END)
      throw InputError("it is a gzip file that is damaged or cut short.");
    if (whole.append(block.data(), block.size() - stream.avail_out).size() > limit)
      throw InputError(
          fmt::format("unpacked, it is larger than the limit of {} MB.", limit >> 20U));
  }
  return whole;
}

}  // namespace wakelab
