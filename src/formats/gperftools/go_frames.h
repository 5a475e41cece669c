/* Go's text profiles name each record's frames in comments under it, leaf first and with inlined functions:
 *
 *     #	0x4a1b24	main.grow+0x44	/src/app/main.go:12 */
#ifndef PD_GO_FRAMES_H
#define PD_GO_FRAMES_H

#include "model/profile.h"

/* Whether any of these lines is such a comment. */
bool pd_has_go_frames(struct pd_text lines);

/* The frame of such a comment, or PD_NONE for any other line. */
pd_frame_id pd_go_frame(struct pd_profile *profile, struct pd_text line);

#endif
