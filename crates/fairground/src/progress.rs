//! TEMPORARY: for the commands that do not yet go through the API.

pub fn showing<T>(total: Option<u64>, work: impl FnOnce(fairground_base::Progress) -> T) -> T {
    crate::host::showing(|host| {
        total.into_iter().for_each(host.foresee);
        work(host.progress)
    })
}
