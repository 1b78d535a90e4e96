struct bytes { unsigned long length; unsigned char *data; };
/* `after` keeps an index just past `cells` within the object. */
struct table { int cells[40]; int after[24]; };

void brighten(struct bytes *);
void ramp(int *out, int start, int step, int count);
void fill(struct table *, int from, int count);
void masks(unsigned *out, int first, int count);
