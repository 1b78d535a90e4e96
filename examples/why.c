struct image { int width; int *pixels; };

// The store may change image->width, so the compiler loads it again in each iteration.
void clear(struct image *image) {
  for (int x = 0; x < image->width; x++) image->pixels[x] = 0;
}
