// A sheet as it arrives over HTTP: the body itself or the one file of a form, with the options that say how to read it.
#ifndef TB_ROUTES_UPLOAD_H
#define TB_ROUTES_UPLOAD_H

#include "answer.h"
#include "http/exchange.h"
#include "rpg_maker/files/options.h"
#include "sheet/game.h"

typedef struct tb_upload {
    const tb_buffer *file;
    tb_sheet_options options; // from the query, the form's other fields and the Content-Type
    tb_game_options game;     // likewise, with the form's file `encounters`, for a route that takes a `player`
    tb_rpg_options project;   // likewise
    const char *sheet_option; // the name of one that was given and is not a project's, or NULL
    tb_buffer values;         // the form's `values`, for a route that takes them
    tb_buffer room, encounters;
} tb_upload;

// `known` names the options that the route takes, and ends with NULL. Close the upload even after a failure.
bool tb_upload_open(tb_upload *upload, tb_exchange *exchange, const char *const *known);
void tb_upload_close(tb_upload *upload);

// The query parameters that an analysis takes, ending with NULL.
const char *const *tb_analysis_parameters(const char *analysis);

// tb_answer into the exchange's reply or error. For an analysis that takes sheets, the body is opened as an upload.
void tb_answer_upload(tb_exchange *exchange, tb_question question, const tb_runtime *runtime);

#endif
