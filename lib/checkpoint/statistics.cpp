#ifdef KOBUSHI_HDF5
#include <hdf5.h>
#endif

#include "base/error.h"
#include "base/file_kind.h"
#include "checkpoint/families.h"
#include "convert/npy.h"

namespace kobushi {
namespace {

constexpr size_t kMaxBytes = 1 << 20;

#ifdef KOBUSHI_HDF5

Arrays read_hdf5(const std::string& path) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  H5PLset_loading_state(0);  // a file could otherwise ask for filter plug-ins to be loaded
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  Arrays arrays;
  for (const char* name : {"mean", "scale"}) {
    const hid_t set = H5Dopen2(file, name, H5P_DEFAULT);
    const hid_t space = H5Dget_space(set);
    const int64_t count = H5Sget_simple_extent_npoints(space);
    std::vector<float> values(count > 0 && count <= 1024 ? count : 0);
    if (!values.empty() && H5Dread(set, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) >= 0)
      arrays[name] = {{count}, values};
    H5Sclose(space);
    H5Dclose(set);
  }
  H5Fclose(file);
  if (arrays.size() < 2) throw Error("is no HDF5 file with a mean and a scale");
  return arrays;
}

#else

Arrays read_hdf5(const std::string&) {
  throw Error("this build cannot read HDF5; save mean and scale as the two rows of stats.npy");
}

#endif

}  // namespace

Arrays read_statistics(const std::string& path) {
  Input input(path);
  const bool is_npy = file_kind(input) == FileKind::kNpy;
  const std::string bytes = input.read_all(kMaxBytes);
  return at_place(path, [&]() -> Arrays {
    if (!is_npy) return read_hdf5(path);
    const Matrix matrix = parse_npy(bytes);
    if (matrix.rows != 2) throw Error("has {} rows, not the two of mean and scale", matrix.rows);
    const auto middle = matrix.values.begin() + matrix.columns;
    return {{"mean", {{matrix.columns}, {matrix.values.begin(), middle}}},
            {"scale", {{matrix.columns}, {middle, matrix.values.end()}}}};
  });
}

}  // namespace kobushi
