#include "progress.hpp"

#include <unistd.h>

#include <cstdio>

namespace weft::cli {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

Progress::Progress(const char* activity, Count total_bytes)
    : activity_(activity),
      total_(total_bytes),
      next_update_(isatty(STDERR_FILENO) != 0 ? Clock::now() + 300ms : Clock::time_point::max()) {}

Progress::~Progress() {
  if (shown_) {
    std::fputs("\r\033[K", stderr);
  }
}

void Progress::advance(Count bytes) {
  done_ += bytes;
  if (done_ == total_ || Clock::now() < next_update_) {
    return;
  }
  std::fprintf(stderr, "\r%s %3.0f%% of %.1f MiB", activity_,
               100.0 * static_cast<double>(done_) / static_cast<double>(total_),
               static_cast<double>(total_) / (1 << 20));
  shown_ = true;
  next_update_ = Clock::now() + 100ms;
}

}  // namespace weft::cli
