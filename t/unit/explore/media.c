#include <criterion/criterion.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

/* After stdio.h, which it needs. */
#include <jpeglib.h>

#include "analysis/lib/base/alloc.h"
#include "t/unit/explore/judging.h"

TestSuite(media, .timeout = 120);

enum {
    SIDE = 16,
    ROOM = 4096,
};

static const char psnr[] = "{'metric': 'psnr'}";
static const char ssim[] = "{'metric': 'ssim'}";
static const char snr[] = "{'metric': 'snr'}";

struct file {
    char bytes[ROOM];
    size_t size;
};

#define CONTENT(file) ((struct span){(file).bytes, (file).size})

static void put(struct file *file, const void *bytes, size_t size)
{
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

/* A grey chequerboard of single pixels. */
static struct file pgm(int dark, int light)
{
    struct file file = {"P5 16 16 255\n", 13};
    for (int i = 0; i < SIDE * SIDE; i++)
        file.bytes[file.size++] = (char)((i + i / SIDE) % 2 ? light : dark);
    return file;
}

static const unsigned char *pixels_of(const struct file *grey)
{
    return (const unsigned char *)grey->bytes + grey->size - (size_t)SIDE * SIDE;
}

static struct file png(struct file grey)
{
    png_image image = {.version = PNG_IMAGE_VERSION, .width = SIDE, .height = SIDE};
    struct file file = {.size = ROOM};
    cr_assert(png_image_write_to_memory(&image, file.bytes, &file.size, 0, pixels_of(&grey), 0, 0));
    return file;
}

static struct file jpeg(struct file grey)
{
    struct jpeg_error_mgr handlers;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&handlers)};
    struct file file = {.size = ROOM};
    unsigned char *to = (unsigned char *)file.bytes;

    jpeg_create_compress(&encoder);
    jpeg_mem_dest(&encoder, &to, &file.size);
    encoder.image_width = encoder.image_height = SIDE;
    encoder.input_components = 1;
    encoder.in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, 100, TRUE);
    jpeg_start_compress(&encoder, TRUE);
    for (size_t y = 0; y < SIDE; y++)
        jpeg_write_scanlines(&encoder, &(JSAMPROW){(JSAMPROW)pixels_of(&grey) + y * SIDE}, 1);
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    return file;
}

/* One channel at 8,000 Hz. */
static struct file wav(char format, char bits, struct span samples)
{
    struct file file = {"RIFF\0\0\0\0WAVELIST\1\0\0\0x\0fmt \20\0\0\0", 30};
    char fields[16] = {format, 0, 1, 0, 0x40, 0x1f, [14] = bits};
    put(&file, fields, sizeof fields);
    put(&file, (char[8]){'d', 'a', 't', 'a', (char)samples.length}, 8);
    put(&file, samples.text, samples.length);
    return file;
}

static struct assessment judge_files(const char *model, struct file reference, struct file output)
{
    return judge_bytes(model, CONTENT(reference), CONTENT(output));
}

static void expect_value(struct assessment found, double value)
{
    cr_expect_float_eq(found.criteria[0].value, value, 1e-9, "found %.12g, expected %.12g (%s)",
                       found.criteria[0].value, value, found.detail);
}

Test(media, psnr_has_its_closed_form_in_every_format)
{
    struct assessment found = judge_files(psnr, pgm(100, 200), png(pgm(103, 196)));
    expect_value(found, 10 * log10(255 * 255 / 12.5));
    expect_figures(found, sqrt(12.5) / 255, 0.5 / 150);
    cr_expect_str_eq(found.detail, "37.16 dB");
    expect_value(judge_files(psnr, pgm(100, 100), jpeg(pgm(110, 110))), 20 * log10(25.5));
    expect_value(judge_bytes(psnr, BYTES("P3\r\n# c\r\n1 1\r\n1000\r\n1 2 600\r\n"),
                             BYTES("P6 1 1 1000\n\0\1\0\2\2\x4e")),
                 10 * log10(1e6 * 3 / 100));
    cr_expect(isinf(judge_files(psnr, pgm(1, 2), png(pgm(1, 2))).criteria[0].value));
}

Test(media, psnr_of_video_takes_every_sample_of_every_frame)
{
    expect_value(judge_bytes(psnr,
                             BYTES("YUV4MPEG2 W3 H1 C420jpeg\nFRAME\naaaaaaaFRAME Ip\naaaaaaa"),
                             BYTES("YUV4MPEG2 H1 W3\nFRAME\naaaaaaaFRAME\naaaaaah")),
                 10 * log10(255 * 255 * 14 / 49.0));
    expect_value(judge_bytes(psnr, BYTES("YUV4MPEG2 W1 H1 Cmono10\nFRAME\n\0\1"),
                             BYTES("YUV4MPEG2 W1 H1 Cmono10\nFRAME\n\0\2")),
                 20 * log10(1023 / 256.0));
}

Test(media, ssim_has_its_closed_form)
{
    double c1 = 2.55 * 2.55;
    double c2 = 7.65 * 7.65;
    double unit = 64.0 / 63; /* the variance of 64 samples of 1 and -1 */
    expect_value(judge_files(ssim, pgm(100, 100), pgm(50, 50)), (10000 + c1) / (12500 + c1));
    expect_value(judge_files(ssim, pgm(80, 120), pgm(90, 110)),
                 (400 * unit + c2) / (500 * unit + c2));
    expect_value(judge_files(ssim, pgm(80, 120), pgm(80, 120)), 1);
}

Test(media, ssim_sees_the_last_column_of_any_width)
{
    cr_expect_gt(judge_texts(ssim, "P5 9 1 255\naaaaaaaaa", "P5 9 1 255\naaaaaaaa!").loss, 0.1);
}

Test(media, a_picture_that_is_only_darker_is_all_bias)
{
    for (const char *const *model = (const char *[]){psnr, ssim, NULL}; *model; model++) {
        struct assessment found = judge_files(*model, pgm(100, 200), pgm(50, 100));
        cr_expect(found.loss > 0.3 && found.bias == 0.5);
        cr_expect_float_eq(found.compensated_loss, 0, 1e-9);
    }
}

Test(media, snr_has_its_closed_form_at_every_depth)
{
    struct file half = wav(1, 16, BYTES("\0\x40\0\xc0"));
    struct assessment found = judge_files(snr, half, wav(1, 8, BYTES("\xa0\x60")));
    expect_value(found, 20 * log10(2));
    expect_figures(found, 0.5, 0.5);
    cr_expect_float_eq(found.compensated_loss, 0, 1e-9);
    expect_value(judge_files(snr, half, wav(1, 24, BYTES("\0\0\x40\0\0\0"))), 10 * log10(2));
    expect_value(judge_files(snr, half, wav(3, 32, BYTES("\0\0\0\x3f\0\0\0\0"))), 10 * log10(2));
}

Test(media, a_corrupt_picture_is_a_loss_with_its_cause)
{
    struct file good = pgm(10, 200);
    struct file bad_sum = png(good);
    struct file short_jpeg = jpeg(good);

    bad_sum.bytes[bad_sum.size - 13] ^= 1;
    short_jpeg.size -= 20;
    expect_ruin(judge_files(psnr, good, bad_sum), "PNG: IDAT: CRC error");
    expect_ruin(judge_files(psnr, good, short_jpeg), "JPEG: Premature end");
    expect_ruin(judge_bytes(psnr, CONTENT(good), BYTES("")), "found no PNG");
    expect_ruin(judge_bytes(psnr, CONTENT(good), BYTES("P5 16 16 255\nab")), "has 2 bytes of 256");
    expect_ruin(judge_bytes(ssim, CONTENT(good), BYTES("P3 60000 60000 255\n1")),
                "found 60000x60000 RGB, expected 16x16 grey");
    expect_ruin(judge_texts(psnr, "P5 1 1 255\naP5 1 1 255\nb", "P5 1 1 255\na"),
                "found 1 frame, expected 2");
    expect_refusal(psnr, BYTES("P5 60000 60000 255\n"), "at most 536870912 samples");
    expect_refusal(psnr, BYTES("P5\r\n2 1\r\n255\r\nab"), "followed by 1 more byte");
}

Test(media, a_corrupt_sound_is_a_loss_with_its_cause)
{
    struct file good = wav(1, 16, BYTES("\0\x40\0\xc0"));
    struct file cut = good;
    struct file silent = wav(1, 16, BYTES("\0\0"));

    cut.size--;
    expect_ruin(judge_files(snr, good, cut), "WAV: the data has 3 bytes of 4");
    expect_ruin(judge_files(snr, good, silent), "found 1 samples, expected 2");
    expect_ruin(judge_files(snr, good, wav(3, 32, BYTES("\0\0\0\0\0\0\x80\x7f"))),
                "sample 2 is inf");
    expect_refusal(snr, CONTENT(silent), "silent");
}

Test(media, damaged_files_always_give_figures)
{
    struct file files[] = {png(pgm(10, 200)), jpeg(pgm(10, 200)), wav(3, 32, BYTES("\0\0\0\x3f"))};
    expect_to_survive_damage(psnr, CONTENT(files[0]));
    expect_to_survive_damage(ssim, CONTENT(files[1]));
    expect_to_survive_damage(snr, CONTENT(files[2]));
    expect_to_survive_damage(ssim, BYTES("P2 2 2 300\n1 2\n3 299\n"));
    expect_to_survive_damage(psnr, BYTES("P6 1 1 255\nabcP6 1 1 255\nabc"));
    expect_to_survive_damage(ssim, BYTES("YUV4MPEG2 W2 H1 C422p10\nFRAME\na\1b\1c\1d\1"));
}
