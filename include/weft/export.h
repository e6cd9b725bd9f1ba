#ifndef WEFT_EXPORT_H
#define WEFT_EXPORT_H

/* The libraries are built with hidden visibility; this marks what they export. */
#define WEFT_API __attribute__((visibility("default")))

#endif
