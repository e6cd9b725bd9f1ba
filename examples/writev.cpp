// Writes the interior of a grid to a file with writev, without packing it first.

#include <sys/uio.h>

#include <array>
#include <cstdio>
#include <numeric>
#include <vector>
#include <weft/weft.hpp>

bool write_items(int descriptor, const weft::Type& type, weft::ConstBuffer memory) {
  std::array<iovec, 256> list{};
  for (weft::Count position = 0; position < type.size();) {
    const weft::SegmentBatch batch = weft::segments(type, 1, memory, position, list);
    const ssize_t written = writev(descriptor, list.data(), static_cast<int>(batch.segments));
    if (written < 0) {
      return false;
    }
    position += written;  // A short write is fine: the next list starts from any byte.
  }
  return true;
}

int main() {
  std::vector<double> grid(34 * 34 * 130);
  std::iota(grid.begin(), grid.end(), 0.0);
  const weft::Type interior =
      weft::subarray({34, 34, 130}, {32, 32, 128}, {1, 1, 1}, weft::of<double>());

  std::FILE* file = std::tmpfile();
  if (file == nullptr || !write_items(fileno(file), interior, grid)) {
    std::perror("cannot write a temporary file");
    return 1;
  }
  std::printf("wrote %lld bytes as %lld segments\n", static_cast<long long>(interior.size()),
              static_cast<long long>(weft::segment_count(interior, 1)));

  std::vector<double> packed(interior.elements());
  std::vector<double> stored(interior.elements());
  weft::pack(interior, 1, grid, packed);
  std::fseek(file, 0, SEEK_SET);
  const std::size_t values = std::fread(stored.data(), sizeof(double), stored.size(), file);
  std::fclose(file);
  return values == packed.size() && stored == packed ? 0 : 1;
}
