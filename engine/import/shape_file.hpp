// Reading a shape's file, and making a figure of it. Both throw InputError.
#pragma once

#include "engine/scene/case.hpp"
#include "engine/scene/figure.hpp"

namespace wakelab {

/// From `packed` if that is given, and otherwise from the disk.
std::shared_ptr<const ShapeFile> read_shape_file(const std::filesystem::path& path, ShapeKind shape,
                                                 const FileSet* packed);

std::shared_ptr<const Figure> figure_of(std::shared_ptr<const ShapeFile> file, const Body& body,
                                        const Case& spec);

/// The holes of a mesh that are closed for this body. On auto, a tube that faces the stream is not.
Lids lids_for(const ShapeFile& file, const Body& body, const Case& spec);

}  // namespace wakelab
