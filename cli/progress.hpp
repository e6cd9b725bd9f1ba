#pragma once

#include <chrono>

#include "weft/count.hpp"

namespace weft::cli {

/// One line on standard error, if that is a terminal and the work turns out long. Erased at the
/// end.
class Progress {
 public:
  Progress(const char* activity, Count total_bytes);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(Count bytes);

 private:
  const char* activity_;
  Count total_;
  Count done_ = 0;
  std::chrono::steady_clock::time_point next_update_;
  bool shown_ = false;
};

}  // namespace weft::cli
