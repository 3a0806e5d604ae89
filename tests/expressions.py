"""Generated dice expressions."""

from hypothesis import strategies as st

_FACES = st.builds("{}{}".format, st.sampled_from(["", "<", ">", "<=", ">="]), st.integers(0, 7))
_MODIFIER = st.one_of(
    st.builds("{}{}".format, st.sampled_from(["kh", "kl", "k", "dl", "dh", "pl", "mi", "ma"]), st.integers(0, 4)),
    st.builds("{}{}".format, st.sampled_from(["!", "e", "ro", "rr", "cs"]), _FACES),
    st.sampled_from(["!", "(1)", "(2)"]),
)
_DICE = st.builds(
    "{}d{}{}".format,
    st.sampled_from(["", "0", "1", "2", "3", "4"]),
    st.sampled_from(["1", "2", "3", "4", "6", "20", "F", "%"]),
    st.lists(_MODIFIER, max_size=3).map("".join),
)
_SUMS = st.recursive(
    _DICE | st.sampled_from(["0", "2", "7", "1000000000"]),
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*/"), inner),
        inner.map("({})".format),
        inner.map("-({})[label]".format),
    ),
    max_leaves=5,
)
ANY_EXPRESSION = st.builds("{}{}".format, _SUMS, st.sampled_from(["", "", " adv", " >= 4", " < 1d6"]))
