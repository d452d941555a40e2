/* What the tests of models share. JSON is written with ' for ". */
#ifndef QOSPROF_T_JUDGING_H
#define QOSPROF_T_JUDGING_H

#include "analysis/lib/quality/model.h"

#define BYTES(literal) ((struct span){literal, sizeof(literal) - 1})

/* A copy with no NUL after it, so that the sanitizer sees a read past the end. Free its bytes. */
struct span copy_of(const char *text);

/* `definition` is a whole model if it has 'criteria', and otherwise its criteria. */
bool read_model(const char *definition, struct model *model, struct error *error);
struct model model_of(const char *definition);

/* These judge exact copies, for the sanitizer's sake. */
struct assessment judge_bytes(const char *definition, struct span reference, struct span output);
struct assessment judge_texts(const char *definition, const char *reference, const char *output);

void expect_figures(struct assessment found, double loss, double bias);

/* The output has a loss of 1, for a cause that includes `part`. */
void expect_ruin(struct assessment found, const char *part);

/* The model, or else the reference, is refused for a cause that includes `part`. */
void expect_refusal(const char *definition, struct span reference, const char *part);

/* Judges many seeded mutations of the reference. Each must give finite figures. */
void expect_to_survive_damage(const char *definition, struct span reference);

#endif
