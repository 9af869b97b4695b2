#include "engine/io/hdf5.hpp"

#include <hdf5.h>

#include <utility>

namespace wakelab::hdf5 {
namespace {

/// Throws, with the innermost cause that the library gives, if a call has failed.
template <class Result>
Result checked(Result result) {
  if (result >= 0) return result;
  std::string cause = "the HDF5 library gives no reason";
  const auto innermost = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) {
    *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, innermost, &cause);
  if (const size_t quoted = cause.find("error message = '"); quoted != std::string::npos)
    cause = cause.substr(quoted + 17, cause.find('\'', quoted + 17) - quoted - 17);
  throw Failure(cause.substr(0, cause.find_first_of(":,")));
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

hid_t native(Type type) {
  return type == Type::bytes     ? H5T_NATIVE_UINT8
         : type == Type::int16   ? H5T_NATIVE_INT16
         : type == Type::float32 ? H5T_NATIVE_FLOAT
                                 : H5T_NATIVE_DOUBLE;
}

std::vector<hsize_t> sizes(const Extent& extent) { return {extent.begin(), extent.end()}; }

hid_t space_of(const Extent& size) {
  return H5Screate_simple(static_cast<int>(size.size()), sizes(size).data(), nullptr);
}

void set_up(const Handle& access) {
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  // Chunks go straight to the disk, so a failure shows in the call that caused it.
  checked(H5Pset_cache(access, 0, 1, 0, 1));
  checked(H5Pset_file_locking(access, false, true));
}

hid_t access_list() {
  // After a failed write, the library's own clean-up at exit would crash.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return H5Pcreate(H5P_FILE_ACCESS);
}

template <class Transfer>
void transfer(hid_t file, const std::string& name, const Extent& first, const Extent& size,
              Transfer call) {
  const Handle dataset(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
  const Handle place(H5Dget_space(dataset));
  if (H5Sget_simple_extent_ndims(place) != std::ssize(size))
    throw Failure(name + " has the wrong shape");
  checked(H5Sselect_hyperslab(place, H5S_SELECT_SET, sizes(first).data(), nullptr,
                              sizes(size).data(), nullptr));
  checked(call(dataset, Handle(space_of(size)), place));
}

}  // namespace

File::File(int64_t id)
    : id_(new int64_t(checked(id)), [](const int64_t* owned) {
        if (*owned >= 0) H5Fclose(*owned);
        delete owned;
      }) {}

File File::create(const std::filesystem::path& path) {
  const Handle access(access_list());
  set_up(access);
  return File(H5Fcreate(path.string().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

File File::open(const std::filesystem::path& path) {
  const Handle access(access_list());
  set_up(access);
  return File(H5Fopen(path.string().c_str(), H5F_ACC_RDONLY, access));
}

void File::add(const std::string& name, Type type, const Extent& size, const Extent& chunk) {
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
  checked(H5Pset_create_intermediate_group(links, 1));
  if (size[0] > 0) {
    checked(H5Pset_chunk(layout, static_cast<int>(chunk.size()), sizes(chunk).data()));
    checked(H5Pset_fletcher32(layout));
  }
  const Handle dataset(H5Dcreate2(*id_, name.c_str(), native(type), Handle(space_of(size)), links,
                                  layout, H5P_DEFAULT));
}

void File::write(const std::string& name, Type type, const Extent& first, const Extent& size,
                 const void* values) {
  transfer(*id_, name, first, size, [&](hid_t dataset, hid_t memory, hid_t place) {
    return H5Dwrite(dataset, native(type), memory, place, H5P_DEFAULT, values);
  });
}

void File::read(const std::string& name, Type type, const Extent& first, const Extent& size,
                void* values) const {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);  // each thread has its own
  transfer(*id_, name, first, size, [&](hid_t dataset, hid_t memory, hid_t place) {
    return H5Dread(dataset, native(type), memory, place, H5P_DEFAULT, values);
  });
}

void File::put(const std::string& name, Type type, size_t count, const void* values) {
  add(name, type, {count}, {std::min<uint64_t>(count, 1U << 20U)});
  if (count > 0) write(name, type, {0}, {count}, values);
}

void File::put_text(const std::string& name, std::string_view text) {
  put(name, Type::bytes, text.size(), text.data());
}
void File::put_numbers(const std::string& name, std::span<const double> numbers) {
  put(name, Type::float64, numbers.size(), numbers.data());
}
void File::put_floats(const std::string& name, std::span<const float> numbers) {
  put(name, Type::float32, numbers.size(), numbers.data());
}

size_t File::length_of(const std::string& name) const {
  hsize_t file_size = 0;
  checked(H5Fget_filesize(*id_, &file_size));
  const Extent size = size_of(name);
  if (size.size() != 1 || size[0] > file_size) throw Failure(name + " has the wrong shape");
  return size[0];
}

std::string File::text(const std::string& name) const {
  std::string text(length_of(name), 0);
  if (!text.empty()) read(name, Type::bytes, {0}, {text.size()}, text.data());
  return text;
}

std::vector<double> File::numbers(const std::string& name) const {
  std::vector<double> numbers(length_of(name));
  if (!numbers.empty()) read(name, Type::float64, {0}, {numbers.size()}, numbers.data());
  return numbers;
}

std::vector<float> File::floats(const std::string& name) const {
  std::vector<float> numbers(length_of(name));
  if (!numbers.empty()) read(name, Type::float32, {0}, {numbers.size()}, numbers.data());
  return numbers;
}

bool File::has(const std::string& name) const {
  return checked(H5Lexists(*id_, name.c_str(), H5P_DEFAULT)) > 0;
}

Extent File::size_of(const std::string& name) const {
  const Handle dataset(H5Dopen2(*id_, name.c_str(), H5P_DEFAULT));
  const Handle space(H5Dget_space(dataset));
  std::vector<hsize_t> size(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, size.data(), nullptr));
  return {size.begin(), size.end()};
}

std::vector<std::string> File::names_in(const std::string& group) const {
  std::vector<std::string> names;
  const auto note = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Literate_by_name(*id_, group.c_str(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, note,
                             &names, H5P_DEFAULT));
  return names;
}

void File::close() { checked(H5Fclose(std::exchange(*id_, -1))); }

}  // namespace wakelab::hdf5
